//! Units use each other: across files, in a cycle, and through a unit that the user cannot name.

#[path = "units/shapes.rs"]
mod shapes;

#[stipula::contracts]
mod even {
    use super::odd;

    pub fn test(n: u8) -> bool {
        n == 0 || odd::test(n - 1)
    }
}

#[stipula::contracts]
mod odd {
    use crate::even;

    pub fn test(n: u8) -> bool {
        n != 0 && even::test(n - 1)
    }
}

#[stipula::contracts]
mod paint {
    use crate::shapes::grid;

    pub fn mark(cells: &mut [u8; grid::CELLS], spot: grid::Spot) -> Option<grid::Spot> {
        cells[grid::index(&spot)] = 1;
        grid::right_of(spot)
    }

    pub fn outside() -> u8 {
        grid::column(200)
    }
}

stipula::block! {
    use self::shapes::grid;

    fn last_index() -> usize { grid::index(&grid::Spot { x: 255, y: Some(255) }) }
}

fn main() {
    use shapes::grid::Spot;
    assert!(even::test(10) && odd::test(7) && !even::test(255));

    let mut cells = [0; 16];
    assert_eq!(paint::mark(&mut cells, Spot { x: 1, y: Some(2) }), Some(Spot { x: 2, y: Some(2) }));
    assert_eq!(paint::mark(&mut cells, Spot { x: 3, y: None }), None);
    assert_eq!((cells[9], cells[3], last_index()), (1, 1, 15));
    assert_eq!(paint::outside(), 3);
}
