//! The driver on a bus and a timer that its unit has never seen.

use embedded_hal::delay::DelayNs;
use embedded_hal::i2c::{ErrorKind, ErrorType, I2c, NoAcknowledgeSource, Operation};
use thermometer::sensor::{Error, Reading, Sensor, checksum};

const ADDRESS: u8 = 0x44;
const NO_ONE: ErrorKind = ErrorKind::NoAcknowledge(NoAcknowledgeSource::Address);

struct Model {
    answer: [u8; 6],
    heard: Vec<u8>,
}

impl ErrorType for Model {
    type Error = ErrorKind;
}

impl I2c for Model {
    fn transaction(&mut self, address: u8, operations: &mut [Operation<'_>]) -> Result<(), ErrorKind> {
        if address != ADDRESS {
            return Err(NO_ONE);
        }
        for operation in operations {
            match operation {
                Operation::Read(bytes) => bytes.copy_from_slice(&self.answer),
                Operation::Write(bytes) => self.heard.extend(*bytes),
            }
        }
        Ok(())
    }
}

struct Clock(u64);

impl DelayNs for Clock {
    fn delay_ns(&mut self, ns: u32) {
        self.0 += u64::from(ns);
    }
}

fn sensor(answer: [u8; 6], address: u8) -> Sensor<Model, Clock> {
    Sensor::new(Model { answer, heard: Vec::new() }, Clock(0), address)
}

#[test]
fn it_asks_waits_and_converts() {
    let mut sensor = sensor([0xFF, 0xFF, checksum([0xFF; 2]), 0xBE, 0xEF, 0x92], ADDRESS);
    assert_eq!(sensor.measure(), Ok(Reading { temperature: 13000, humidity: 7458 }));
    let (bus, clock) = sensor.release();
    assert_eq!((bus.heard, clock.0), (vec![0x24, 0x00], 16_000_000));
}

#[test]
fn it_reports_what_goes_wrong() {
    assert_eq!(sensor([0; 6], ADDRESS).measure(), Err(Error::Checksum));
    assert_eq!(sensor([0; 6], ADDRESS + 1).measure(), Err(Error::Bus(NO_ONE)));
}

#[test]
#[should_panic(expected = "address < 0x80")]
fn an_address_has_seven_bits() {
    sensor([0; 6], 0x80);
}
