//@ expect: proven
//@ needs: core arrays

// Converts between a real-time clock's 32-bit Unix seconds and calendar dates.
#[stipula::contracts]
pub mod calendar {
    const MONTH_DAYS: [u8; 12] = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

    fn is_leap(year: u16) -> bool {
        year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
    }

    #[requires(1 <= month && month <= 12)]
    fn month_length(year: u16, month: u8) -> u8 {
        if month == 2 && is_leap(year) {
            29
        } else {
            MONTH_DAYS[usize::from(month - 1)]
        }
    }

    // The date as the decimal number YYYYMMDD.
    pub fn date_of(seconds: u32) -> u32 {
        let mut days = seconds / 86_400;
        let mut year: u16 = 1970;
        loop {
            let length = if is_leap(year) { 366 } else { 365 };
            if days < length {
                break;
            }
            days -= length;
            year += 1;
        }
        let mut month = 1;
        while month < 12 {
            let length = u32::from(month_length(year, month));
            if days < length {
                break;
            }
            days -= length;
            month += 1;
        }
        u32::from(year) * 10_000 + u32::from(month) * 100 + days + 1
    }

    // Whole days from 1 January 1970 to the date.
    #[requires(year >= 1970 && 1 <= month && month <= 12 && 1 <= day && day <= 31)]
    pub fn day_number(year: u16, month: u8, day: u8) -> u32 {
        let in_years: u32 = (1970..year).map(|y| if is_leap(y) { 366 } else { 365 }).sum();
        let in_months: u32 = (1..month).map(|m| u32::from(month_length(year, m))).sum();
        in_years + in_months + u32::from(day - 1)
    }
}

fn main() {
    assert_eq!(calendar::date_of(0), 1970_01_01);
    assert_eq!(calendar::date_of(946_684_799), 1999_12_31);
    assert_eq!(calendar::date_of(951_782_400), 2000_02_29);
    assert_eq!(calendar::date_of(0x7FFF_FFFF), 2038_01_19);
    assert_eq!(calendar::date_of(u32::MAX), 2106_02_07);
    assert_eq!(calendar::day_number(1970, 1, 1), 0);
    assert_eq!(calendar::day_number(2000, 3, 1), 11_017);
    assert_eq!(calendar::day_number(9999, 12, 31), 2_932_896);
}
