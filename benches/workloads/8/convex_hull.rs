//! Sorts points by Shell's method, wraps them in a hull, and counts the probes that fall inside it.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod plane {
    #[derive(Clone, Copy, Hash)]
    pub struct Point {
        pub x: i32,
        pub y: i32,
    }

    fn turn(a: Point, b: Point, c: Point) -> i64 {
        (b.x - a.x) as i64 * (c.y - a.y) as i64 - (b.y - a.y) as i64 * (c.x - a.x) as i64
    }

    fn sort(points: &mut [Point]) {
        for gap in [701, 301, 132, 57, 23, 10, 4, 1] {
            for i in gap..points.len() {
                let (point, mut j) = (points[i], i);
                while j >= gap && (points[j - gap].x, points[j - gap].y) > (point.x, point.y) {
                    points[j] = points[j - gap];
                    j -= gap;
                }
                points[j] = point;
            }
        }
    }

    fn extend(hull: &mut Vec<Point>, floor: usize, point: Point) {
        while hull.len() >= floor + 2 && turn(hull[hull.len() - 2], hull[hull.len() - 1], point) <= 0 {
            hull.pop();
        }
        hull.push(point);
    }

    /// Counter-clockwise, with the first corner again at the end.
    #[requires(points.len() >= 3)]
    pub fn hull(points: &[Point]) -> Vec<Point> {
        let (mut sorted, mut hull) = (points.to_vec(), Vec::new());
        sort(&mut sorted);
        for &point in &sorted {
            extend(&mut hull, 0, point);
        }
        let floor = hull.len() - 1;
        for &point in sorted.iter().rev().skip(1) {
            extend(&mut hull, floor, point);
        }
        hull
    }

    pub fn inside(hull: &[Point], probes: &[Point]) -> usize {
        probes.iter().filter(|&&probe| hull.windows(2).all(|edge| turn(edge[0], edge[1], probe) >= 0)).count()
    }
}

fn main() {
    let point = |reach: u32| move |bits: u32| plane::Point { x: (bits % reach) as i32, y: ((bits >> 16) % reach) as i32 };
    let (points, probes) = (random(8, 3000, point(20_000)), random(9, 4000, point(24_000)));
    report("convex_hull", (), |_| {
        let hull = plane::hull(&points);
        (plane::inside(&hull, &probes), hull)
    });
}
