//! Two units, of which only one is public.

#[stipula::contracts]
mod limits {
    pub const SIDE: u8 = 4;

    #[ensures(result < SIDE)]
    pub fn clamped(at: u8) -> u8 {
        at.min(SIDE - 1)
    }
}

/// A square of cells.
#[stipula::contracts]
pub mod grid {
    use super::limits;

    pub const CELLS: usize = (limits::SIDE * limits::SIDE) as usize;

    #[derive(Debug, PartialEq)]
    pub struct Spot {
        pub x: u8,
        pub y: Option<u8>,
    }

    #[ensures(result < limits::SIDE)]
    pub fn column(x: u8) -> u8 {
        limits::clamped(x)
    }

    #[ensures(result < CELLS)]
    pub fn index(spot: &Spot) -> usize {
        usize::from(limits::clamped(spot.y.unwrap_or(0)) * limits::SIDE + column(spot.x))
    }

    pub fn right_of(spot: Spot) -> Option<Spot> {
        if spot.x < limits::SIDE - 1 { Some(Spot { x: spot.x + 1, y: spot.y }) } else { None }
    }
}
