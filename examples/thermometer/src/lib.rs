//! A driver for a humidity and temperature sensor of the SHT3x kind, over the `embedded-hal` traits.
//!
//! It is proven once, for every bus and every timer. Whatever those answer, it does not panic unless they do, and what it
//! returns is in the sensor's range.
#![no_std]

#[stipula::contracts(strict)]
pub mod sensor {
    use embedded_hal::delay::DelayNs;
    use embedded_hal::i2c::I2c;

    const MEASURE: [u8; 2] = [0x24, 0x00];
    const MEASUREMENT_MS: u32 = 16;

    #[derive(Debug, PartialEq)]
    pub enum Error<E> {
        Bus(E),
        Checksum,
    }

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Reading {
        /// In hundredths of a degree Celsius.
        pub temperature: i32,
        /// In hundredths of a percent.
        pub humidity: u32,
    }

    pub struct Sensor<B, D> {
        bus: B,
        delay: D,
        address: u8,
    }

    pub fn checksum(word: [u8; 2]) -> u8 {
        let mut crc = 0xFF;
        for byte in word {
            crc ^= byte;
            for _ in 0..8 {
                crc = if crc & 0x80 == 0 { crc << 1 } else { (crc << 1) ^ 0x31 };
            }
        }
        crc
    }

    /// Two bytes, and their checksum.
    #[requires(bytes.len() >= 3)]
    fn word<E>(bytes: &[u8]) -> Result<u16, Error<E>> {
        let word = [bytes[0], bytes[1]];
        if checksum(word) == bytes[2] { Ok(u16::from_be_bytes(word)) } else { Err(Error::Checksum) }
    }

    impl<B: I2c, D: DelayNs> Sensor<B, D> {
        #[requires(address < 0x80)]
        pub fn new(bus: B, delay: D, address: u8) -> Self {
            Sensor { bus, delay, address }
        }

        #[panics(never)]
        #[ensures(match result {
            Ok(reading) => -4500 <= reading.temperature && reading.temperature <= 13000 && reading.humidity <= 10000,
            Err(_) => true,
        })]
        pub fn measure(&mut self) -> Result<Reading, Error<B::Error>> {
            let mut answer = [0; 6];
            self.bus.write(self.address, &MEASURE).map_err(Error::Bus)?;
            self.delay.delay_ms(MEASUREMENT_MS);
            self.bus.read(self.address, &mut answer).map_err(Error::Bus)?;
            let (temperature, humidity) = (word(&answer[..3])?, word(&answer[3..])?);
            Ok(Reading {
                temperature: i32::from(temperature) * 17500 / 65535 - 4500,
                humidity: u32::from(humidity) * 10000 / 65535,
            })
        }

        pub fn release(self) -> (B, D) {
            (self.bus, self.delay)
        }
    }
}
