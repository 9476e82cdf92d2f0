//! Draws triangles with a depth buffer, and their edges as lines.

mod harness;
use harness::{below, report};

#[stipula::contracts]
pub mod draw {
    #[derive(Clone, Copy)]
    pub struct Point {
        pub x: i32,
        pub y: i32,
        pub z: i32,
    }

    struct Canvas<'a> {
        width: i32,
        height: i32,
        colors: &'a mut [u32],
        depths: Vec<i32>,
    }

    fn side(a: Point, b: Point, x: i32, y: i32) -> i32 {
        (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x)
    }

    impl Canvas<'_> {
        fn plot(&mut self, x: i32, y: i32, z: i32, color: u32) {
            if x >= 0 && y >= 0 && x < self.width && y < self.height {
                let at = (y * self.width + x) as usize;
                if z <= self.depths[at] {
                    self.depths[at] = z;
                    self.colors[at] = color;
                }
            }
        }

        fn line(&mut self, from: Point, to: Point) {
            let (dx, dy) = ((to.x - from.x).abs(), -(to.y - from.y).abs());
            let (mut x, mut y, mut error) = (from.x, from.y, dx + dy);
            while x != to.x || y != to.y {
                self.plot(x, y, from.z, 0xFFFFFF);
                let twice = 2 * error;
                if twice >= dy {
                    error += dy;
                    x += (to.x - from.x).signum();
                }
                if twice <= dx {
                    error += dx;
                    y += (to.y - from.y).signum();
                }
            }
        }

        fn triangle(&mut self, [a, b, c]: [Point; 3], color: u32) {
            let area = side(a, b, c.x, c.y);
            if area <= 0 {
                return;
            }
            for y in a.y.min(b.y).min(c.y)..=a.y.max(b.y).max(c.y) {
                for x in a.x.min(b.x).min(c.x)..=a.x.max(b.x).max(c.x) {
                    let weights = [side(b, c, x, y), side(c, a, x, y), side(a, b, x, y)];
                    if weights.iter().all(|&weight| weight >= 0) {
                        self.plot(x, y, (weights[0] * a.z + weights[1] * b.z + weights[2] * c.z) / area, color);
                    }
                }
            }
        }
    }

    pub fn scene(triangles: &[[Point; 3]], width: i32, height: i32, colors: &mut [u32]) {
        let mut canvas = Canvas { width, height, depths: vec![i32::MAX; colors.len()], colors };
        for (nth, corners) in triangles.iter().enumerate() {
            canvas.triangle(*corners, nth as u32);
            for i in 0..3 {
                canvas.line(corners[i], corners[(i + 1) % 3]);
            }
        }
    }
}

fn main() {
    let seed = &mut 6;
    let triangle = |_| {
        let (x, y) = (below(seed, 200) as i32 - 20, below(seed, 150) as i32 - 20);
        [0; 3].map(|_| draw::Point { x: x + below(seed, 50) as i32, y: y + below(seed, 50) as i32, z: below(seed, 999) as i32 })
    };
    let triangles: Vec<_> = (0..700).map(triangle).collect();
    report("rasterizer", vec![0; 200 * 150], |colors| draw::scene(&triangles, 200, 150, colors));
}
