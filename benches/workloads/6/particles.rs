//! Moves particles in a box, and pushes apart those that a grid finds near each other.

mod harness;
use harness::{below, report};

#[stipula::contracts]
pub mod fluid {
    const SIDE: usize = 32;

    #[derive(Clone, Copy)]
    pub struct Particle {
        pub position: [f64; 2],
        pub velocity: [f64; 2],
    }

    fn cell(particle: &Particle) -> [usize; 2] {
        particle.position.map(|value| (value.floor() as usize).min(SIDE - 1))
    }

    fn push_apart(particles: &mut [Particle], i: usize, j: usize) {
        let gap = [0, 1].map(|axis| particles[i].position[axis] - particles[j].position[axis]);
        let distance = (gap[0] * gap[0] + gap[1] * gap[1]).sqrt();
        if distance > 0.0 && distance < 1.0 {
            for axis in 0..2 {
                let force = 0.02 * gap[axis] / distance * (1.0 - distance);
                particles[i].velocity[axis] += force;
                particles[j].velocity[axis] -= force;
            }
        }
    }

    pub fn simulate(particles: &mut [Particle], steps: u32) -> f64 {
        let mut cells = vec![Vec::new(); SIDE * SIDE];
        for _ in 0..steps {
            cells.iter_mut().for_each(Vec::clear);
            for i in 0..particles.len() {
                let [x, y] = cell(&particles[i]);
                for row in y.saturating_sub(1)..(y + 2).min(SIDE) {
                    for column in x.saturating_sub(1)..(x + 2).min(SIDE) {
                        for &j in &cells[row * SIDE + column] {
                            push_apart(particles, i, j);
                        }
                    }
                }
                cells[y * SIDE + x].push(i);
            }
            for particle in particles.iter_mut() {
                for (position, velocity) in particle.position.iter_mut().zip(&mut particle.velocity) {
                    if !(0.0..SIDE as f64).contains(&(*position + *velocity)) {
                        *velocity = -*velocity;
                    }
                    *position += *velocity;
                }
            }
        }
        particles.iter().map(|particle| particle.velocity[0].abs().max(particle.velocity[1].abs())).sum()
    }
}

fn main() {
    let seed = &mut 3;
    let particle = |_| fluid::Particle { position: [0; 2].map(|_| below(seed, 3200) as f64 / 100.0), velocity: [0.1, -0.05] };
    let particles: Vec<_> = (0..2000).map(particle).collect();
    report("particles", (), |_| fluid::simulate(&mut particles.clone(), 5).to_bits());
}
