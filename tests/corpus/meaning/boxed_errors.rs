//@ expect: runs
// `?` and `into` put an error or a text in a `Box<dyn Error>`.
#[stipula::contracts]
#[allow(warnings)]
pub mod m {
    #[derive(Debug)]
    struct E;
    impl std::fmt::Display for E {
        fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            write!(f, "e")
        }
    }
    impl std::error::Error for E {}
    fn f(b: bool) -> Result<u8, Box<dyn std::error::Error>> {
        if b {
            Err(E)?
        }
        Ok("1".parse::<u8>()?)
    }
    pub fn run() {
        assert!(f(true).is_err());
        assert!(f(false).is_ok());
        let _: Box<dyn std::error::Error + Send + Sync> = "text".into();
    }
}
fn main() {
    m::run();
}
