//! Moves bodies under gravity, and solves a linear system, in floating point.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod physics {
    #[derive(Clone, Copy, Default)]
    pub struct Vector {
        pub x: f64,
        pub y: f64,
        pub z: f64,
    }

    #[derive(Clone, Copy)]
    pub struct Body {
        pub position: Vector,
        pub velocity: Vector,
        pub mass: f64,
    }

    impl Vector {
        fn plus(self, other: Vector, scale: f64) -> Vector {
            Vector { x: self.x + other.x * scale, y: self.y + other.y * scale, z: self.z + other.z * scale }
        }

        fn squared(self) -> f64 {
            self.x * self.x + self.y * self.y + self.z * self.z
        }
    }

    pub fn advance(bodies: &mut [Body], dt: f64) {
        for i in 0..bodies.len() {
            for j in i + 1..bodies.len() {
                let d = bodies[i].position.plus(bodies[j].position, -1.0);
                let squared = d.squared() + 0.01;
                let pull = dt / (squared * squared.sqrt());
                bodies[i].velocity = bodies[i].velocity.plus(d, -bodies[j].mass * pull);
                bodies[j].velocity = bodies[j].velocity.plus(d, bodies[i].mass * pull);
            }
        }
        for body in bodies.iter_mut() {
            body.position = body.position.plus(body.velocity, dt);
        }
    }

    /// Gaussian elimination with partial pivoting. Gives the determinant.
    pub fn eliminate(matrix: &mut [f64], n: usize) -> f64 {
        let mut determinant = 1.0;
        for column in 0..n {
            let mut pivot = column;
            for row in column + 1..n {
                if matrix[row * n + column].abs() > matrix[pivot * n + column].abs() {
                    pivot = row;
                }
            }
            for k in 0..n {
                matrix.swap(column * n + k, pivot * n + k);
            }
            determinant *= matrix[column * n + column];
            for row in column + 1..n {
                let factor = matrix[row * n + column] / matrix[column * n + column];
                for k in column..n {
                    matrix[row * n + k] -= factor * matrix[column * n + k];
                }
            }
        }
        determinant
    }
}

fn main() {
    use physics::*;
    let unit = |r: u32| f64::from(r % 1000) / 500.0 - 1.0;
    let position = |r: u32| Vector { x: unit(r), y: unit(r >> 10), z: unit(r >> 20) };
    let bodies = random(1, 300, |r| Body { position: position(r), velocity: Vector::default(), mass: 1.5 + unit(r) });
    let matrix = random(2, 90 * 90, unit);
    report("n_body", (), |_| {
        let mut moved = bodies.clone();
        advance(&mut moved, 0.01);
        (moved[7].position.x.to_bits(), eliminate(&mut matrix.clone(), std::hint::black_box(90)).to_bits())
    });
}
