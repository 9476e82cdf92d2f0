//@ expect: proven
//@ needs: core arrays

#[stipula::contracts]
pub mod mirror {
    #[ensures(forall(|k: usize| k < a.len() ==> a[k] == old(a)[a.len() - 1 - k]))]
    pub fn reverse(a: &mut [i32]) {
        let len = a.len();
        (0..len / 2).for_each(|lo| a.swap(lo, len - 1 - lo));
    }
}

fn main() {
    mirror::reverse(&mut []);

    let mut one = [6];
    mirror::reverse(&mut one);
    assert_eq!(one, [6]);

    let mut even = [1, -2, 3, -4];
    mirror::reverse(&mut even);
    assert_eq!(even, [-4, 3, -2, 1]);

    let mut odd = [i32::MIN, 8, 0, 5, i32::MAX];
    mirror::reverse(&mut odd);
    assert_eq!(odd, [i32::MAX, 5, 0, 8, i32::MIN]);
}
