//@ expect: runs
//@ needs: everyday
// A result with many references is converted in linear time.
#[stipula::contracts]
pub mod u {
    pub fn rows(text: &[u8]) -> Vec<Vec<&[u8]>> {
        let mut all = Vec::new();
        for line in text.chunks_exact(8) { all.push(vec![&line[..4], &line[4..]]); }
        all
    }
}
fn main() {
    let text = vec![b'a'; 8 * 200_000];
    assert_eq!(u::rows(&text).len(), 200_000);
}
