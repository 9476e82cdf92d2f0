//@ expect: proven
//@ needs: core integers arrays

// Weekdays, ordinal dates and daylight saving time for a thermostat's schedule.
#[stipula::contracts]
pub mod week {
    const OFFSETS: [u16; 12] = [0, 3, 2, 5, 0, 3, 5, 1, 4, 6, 2, 4];
    const BEFORE: [u16; 12] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];

    // Sunday is 0.
    #[requires(1 <= year && year <= 9999 && 1 <= month && month <= 12)]
    #[ensures(result < 7)]
    pub fn weekday(year: u16, month: u8, day: u8) -> u8 {
        let y = if month < 3 { year - 1 } else { year };
        ((y + y / 4 - y / 100 + y / 400 + OFFSETS[usize::from(month) - 1] + u16::from(day)) % 7)
            as u8
    }

    // The month in which the `ordinal`th day of a common year falls, and the day, as MMDD.
    #[requires(1 <= ordinal && ordinal <= 365)]
    pub fn from_ordinal(ordinal: u16) -> u16 {
        let mut month = 11;
        while month > 0 && BEFORE[month] >= ordinal {
            month -= 1;
        }
        (month as u16 + 1) * 100 + ordinal - BEFORE[month]
    }

    // Summer time in Europe runs between the last Sundays of March and October.
    #[requires(1 <= year && year <= 9999)]
    pub fn is_summer(year: u16, month: u8, day: u8) -> bool {
        if month != 3 && month != 10 {
            return month > 3 && month < 10;
        }
        let last_sunday = 31 - weekday(year, month, 31);
        (day >= last_sunday) == (month == 3)
    }

    // Minutes until a weekly alarm, both given as minutes since Sunday midnight.
    #[requires(now < 10_080)]
    pub fn until_next(now: u16, alarms: &[u16]) -> u16 {
        let mut soonest = 10_080;
        for i in 0..alarms.len() {
            soonest = ((alarms[i] % 10_080 + 10_080 - now) % 10_080).min(soonest);
        }
        soonest
    }
}

fn main() {
    assert_eq!(week::weekday(2000, 1, 1), 6);
    assert_eq!(
        (
            week::from_ordinal(1),
            week::from_ordinal(60),
            week::from_ordinal(365)
        ),
        (101, 301, 1231)
    );
    assert!(week::is_summer(2024, 3, 31) && !week::is_summer(2024, 10, 27));
    assert_eq!(week::until_next(10_000, &[20, 9_000]), 100);
}
