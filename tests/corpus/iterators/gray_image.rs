//@ expect: proven
//@ needs: core integers arrays calls everyday

// Turns and mirrors camera frames to match how the sensor is mounted.
#[stipula::contracts]
pub mod camera {
    #[invariant(self.pixels.len() == self.w * self.h)]
    pub struct Image {
        w: usize,
        h: usize,
        pixels: Vec<u8>,
    }

    impl Image {
        pub fn from_rows(w: usize, h: usize, pixels: Vec<u8>) -> Option<Image> {
            if w.checked_mul(h)? != pixels.len() {
                return None;
            }
            Some(Image { w, h, pixels })
        }

        pub fn get(&self, x: usize, y: usize) -> Option<u8> {
            if x < self.w && y < self.h {
                Some(self.pixels[y * self.w + x])
            } else {
                None
            }
        }

        pub fn mirror(&mut self) {
            if self.w > 0 {
                self.pixels.chunks_exact_mut(self.w).for_each(|row| row.reverse());
            }
        }

        pub fn turned_clockwise(&self) -> Image {
            let (w, h) = (self.h, self.w);
            let pixels = (0..h).flat_map(|y| (0..w).rev().map(move |x| self.pixels[x * h + y])).collect();
            Image { w, h, pixels }
        }
    }
}

fn main() {
    let mut image = camera::Image::from_rows(3, 2, vec![1, 2, 3, 4, 5, 6]).unwrap();
    let turned = image.turned_clockwise();
    assert_eq!([turned.get(0, 0), turned.get(1, 0)], [Some(4), Some(1)]);
    assert_eq!([turned.get(0, 2), turned.get(1, 2)], [Some(6), Some(3)]);
    assert_eq!(turned.get(2, 0), None);
    image.mirror();
    assert_eq!([image.get(0, 0), image.get(1, 1)], [Some(3), Some(5)]);
    assert_eq!(image.get(usize::MAX, usize::MAX), None);

    assert!(camera::Image::from_rows(2, 2, vec![0; 3]).is_none());
    assert!(camera::Image::from_rows(1 << (usize::BITS / 2), 1 << (usize::BITS / 2), vec![]).is_none());
    let empty = camera::Image::from_rows(0, 5, vec![]).unwrap();
    assert_eq!(empty.turned_clockwise().get(0, 0), None);
}
