//! Renders spheres with shadows and one reflection.

mod harness;
use harness::{below, report};

#[stipula::contracts]
pub mod render {
    use std::ops::{Add, Mul, Sub};

    #[derive(Clone, Copy)]
    pub struct Vector(pub f32, pub f32, pub f32);

    impl Add for Vector {
        type Output = Vector;
        fn add(self, other: Vector) -> Vector {
            Vector(self.0 + other.0, self.1 + other.1, self.2 + other.2)
        }
    }

    impl Sub for Vector {
        type Output = Vector;
        fn sub(self, other: Vector) -> Vector {
            Vector(self.0 - other.0, self.1 - other.1, self.2 - other.2)
        }
    }

    impl Mul<f32> for Vector {
        type Output = Vector;
        fn mul(self, by: f32) -> Vector {
            Vector(self.0 * by, self.1 * by, self.2 * by)
        }
    }

    impl Vector {
        fn dot(self, other: Vector) -> f32 {
            self.0 * other.0 + self.1 * other.1 + self.2 * other.2
        }

        fn unit(self) -> Vector {
            self * (1.0 / self.dot(self).sqrt())
        }
    }

    pub struct Sphere {
        pub center: Vector,
        pub radius: f32,
    }

    impl Sphere {
        fn hit(&self, from: Vector, direction: Vector) -> Option<f32> {
            let offset = self.center - from;
            let along = offset.dot(direction);
            let square = self.radius * self.radius - offset.dot(offset) + along * along;
            if square < 0.0 {
                return None;
            }
            Some(along - square.sqrt()).filter(|distance| *distance > 0.001)
        }
    }

    fn shade(scene: &[Sphere], from: Vector, direction: Vector, bounces: u32) -> f32 {
        let mut nearest: Option<(f32, &Sphere)> = None;
        for sphere in scene {
            if let Some(distance) = sphere.hit(from, direction) {
                if nearest.is_none_or(|(least, _)| distance < least) {
                    nearest = Some((distance, sphere));
                }
            }
        }
        let Some((distance, sphere)) = nearest else { return 0.1 };
        let point = from + direction * distance;
        let (normal, light) = ((point - sphere.center).unit(), Vector(1.0, 2.0, -1.0).unit());
        let is_lit = scene.iter().all(|other| other.hit(point, light).is_none());
        let own = if is_lit { normal.dot(light).max(0.0) } else { 0.0 };
        if bounces == 0 {
            return own;
        }
        0.7 * own + 0.3 * shade(scene, point, direction - normal * (2.0 * direction.dot(normal)), bounces - 1)
    }

    pub fn picture(scene: &[Sphere], width: usize, pixels: &mut [u8]) {
        for (y, row) in pixels.chunks_mut(width).enumerate() {
            for (x, pixel) in row.iter_mut().enumerate() {
                let direction = Vector(x as f32 / width as f32 - 0.5, 0.5 - y as f32 / width as f32, 1.0).unit();
                *pixel = (shade(scene, Vector(0.0, 0.0, 0.0), direction, 1).clamp(0.0, 1.0) * 255.0).round() as u8;
            }
        }
    }
}

fn main() {
    let seed = &mut 2;
    let mut near = |middle: f32| middle + below(seed, 800) as f32 / 100.0 - 4.0;
    let sphere = |_| render::Sphere { center: render::Vector(near(0.0), near(0.0), near(10.0)), radius: 0.9 };
    let scene: Vec<_> = (0..20).map(sphere).collect();
    report("ray_tracer", vec![0; 128 * 128], |pixels| render::picture(&scene, 128, pixels));
}
