//! Where the library has the inherent members of each type, so that a file is read only for a name that it has; and
//! which of Rust's it lacks, so that no trait's method is taken for one of those.
//!
//! A type is known by its path, or if it is built in by its kind.

use super::library::{METHODS, lists};
use super::{Def, DefId, LIBRARY, Names};
use stipula_syntax::Name;

/// The module with the common members of each built-in kind.
const HOMES: [(&str, &str); 7] = [
    ("integer", "integers"),
    ("float", "floats"),
    ("bool", "bools"),
    ("char", "char"),
    ("array", "array"),
    ("slice", "slice"),
    ("str", "str"),
];

/// A type, another module than its own, and the members that are there.
static APART: &[(&str, &str, &str)] = &[
    (
        "integer",
        "integers::derived",
        "from_be from_le to_be to_le strict_add strict_add_signed strict_sub checked_sub_signed strict_sub_signed \
         checked_signed_diff strict_mul strict_div strict_div_euclid strict_rem strict_rem_euclid ilog ilog10 \
         checked_ilog checked_ilog10 strict_neg strict_shl unbounded_shl strict_shr unbounded_shr strict_pow \
         saturating_sub_signed wrapping_sub_signed carrying_add borrowing_sub overflowing_sub_signed carrying_mul \
         carrying_mul_add isqrt to_ne_bytes from_ne_bytes min_value max_value make_ascii_uppercase \
         make_ascii_lowercase strict_add_unsigned strict_sub_unsigned strict_abs checked_isqrt",
    ),
    ("integer", "num::parse", "from_str_radix"),
    (
        "float",
        "floats::derived",
        "round_ties_even mul_add div_euclid rem_euclid powi powf exp exp2 ln log log2 log10 abs_sub cbrt hypot sin \
         cos tan asin acos atan atan2 sin_cos exp_m1 ln_1p sinh cosh tanh asinh acosh atanh RADIX MANTISSA_DIGITS \
         DIGITS MIN_EXP MAX_EXP MIN_10_EXP MAX_10_EXP is_subnormal is_normal classify next_up next_down to_degrees \
         to_radians midpoint to_ne_bytes from_ne_bytes total_cmp copysign",
    ),
    (
        "char",
        "char::extras",
        "MAX_LEN_UTF8 MAX_LEN_UTF16 decode_utf16 from_digit escape_unicode escape_debug escape_default len_utf16 \
         encode_utf8 encode_utf16 is_alphabetic is_lowercase is_uppercase is_whitespace is_alphanumeric is_control \
         is_numeric to_lowercase to_uppercase make_ascii_uppercase make_ascii_lowercase utf16_pair",
    ),
    (
        "slice",
        "slice::extras",
        "is_ascii eq_ignore_ascii_case make_ascii_uppercase make_ascii_lowercase trim_ascii_start trim_ascii_end \
         trim_ascii as_array as_mut_array array_windows fill_with clone_from_slice swap_with_slice split_off \
         split_off_mut split_off_first split_off_first_mut split_off_last split_off_last_mut into_vec repeat concat \
         join connect to_ascii_uppercase to_ascii_lowercase escape_ascii",
    ),
    (
        "slice",
        "slice::sorting",
        "binary_search binary_search_by binary_search_by_key sort_unstable sort_unstable_by sort_unstable_by_key \
         select_nth_unstable select_nth_unstable_by select_nth_unstable_by_key is_sorted is_sorted_by \
         is_sorted_by_key partition_point sort sort_by sort_by_key sort_by_cached_key",
    ),
    (
        "slice",
        "slice::splitting",
        "rchunks rchunks_mut rchunks_exact rchunks_exact_mut chunk_by chunk_by_mut split split_mut split_inclusive \
         split_inclusive_mut rsplit rsplit_mut splitn splitn_mut rsplitn rsplitn_mut",
    ),
    ("str", "str::chars", "floor_char_boundary ceil_char_boundary chars char_indices encode_utf16"),
    ("str", "str::converting", "from_utf8 from_utf8_mut parse"),
    (
        "str",
        "str::extras",
        "get_mut split_at_mut split_at_checked split_at_mut_checked is_ascii eq_ignore_ascii_case \
         make_ascii_uppercase make_ascii_lowercase trim_ascii_start trim_ascii_end trim_ascii into_boxed_bytes \
         to_lowercase to_uppercase into_string repeat to_ascii_uppercase to_ascii_lowercase escape_debug \
         escape_default escape_unicode",
    ),
    (
        "str",
        "str::pattern",
        "contains starts_with ends_with find rfind split_once rsplit_once trim trim_start trim_end trim_left \
         trim_right trim_matches trim_start_matches strip_prefix strip_suffix trim_end_matches trim_left_matches \
         trim_right_matches",
    ),
    (
        "str",
        "str::splitting",
        "split_whitespace split_ascii_whitespace lines split split_inclusive rsplit split_terminator \
         rsplit_terminator splitn rsplitn matches rmatches match_indices rmatch_indices replace replacen",
    ),
    (
        "option::Option",
        "option::extras",
        "inspect as_deref as_deref_mut iter iter_mut xor insert get_or_insert get_or_insert_default \
         get_or_insert_with take_if zip unzip transpose flatten",
    ),
    (
        "result::Result",
        "result::extras",
        "is_ok_and is_err_and as_ref as_mut map_or map_or_else inspect inspect_err as_deref as_deref_mut iter \
         iter_mut and or or_else copied cloned transpose flatten",
    ),
    (
        "vec::Vec",
        "vec::editing",
        "push_mut capacity reserve_exact shrink_to_fit shrink_to into_boxed_slice insert_mut retain retain_mut \
         dedup_by_key dedup_by pop_if append drain split_off resize_with extend_from_within into_flattened dedup",
    ),
];

/// A type, and the members that are stable in Rust 1.95 and not in the library.
static LACKING: &[(&str, &str)] = &[
    ("integer", "unchecked_add unchecked_sub unchecked_mul unchecked_shl unchecked_shr escape_ascii unchecked_neg"),
    ("float", "to_int_unchecked"),
    ("char", "UNICODE_VERSION from_u32_unchecked"),
    (
        "slice",
        "write_copy_of_slice write_clone_of_slice get_unchecked get_unchecked_mut as_ptr as_mut_ptr \
         as_ptr_range as_mut_ptr_range as_chunks_unchecked as_chunks as_rchunks as_chunks_unchecked_mut \
         as_chunks_mut as_rchunks_mut split_at_unchecked split_at_mut_unchecked align_to align_to_mut \
         get_disjoint_unchecked_mut get_disjoint_mut element_offset as_flattened as_flattened_mut utf8_chunks",
    ),
    (
        "str",
        "from_utf8_unchecked from_utf8_unchecked_mut as_bytes_mut as_ptr as_mut_ptr get_unchecked get_unchecked_mut \
         slice_unchecked slice_mut_unchecked lines_any",
    ),
    ("option::Option", "as_pin_ref as_pin_mut as_slice as_mut_slice unwrap_unchecked"),
    ("result::Result", "unwrap_unchecked unwrap_err_unchecked"),
    (
        "vec::Vec",
        "from_raw_parts into_raw_parts try_reserve try_reserve_exact as_ptr as_mut_ptr set_len leak \
         spare_capacity_mut splice extract_if",
    ),
    (
        "boxed::Box",
        "downcast new_uninit new_zeroed pin new_uninit_slice new_zeroed_slice assume_init write from_raw into_raw \
         leak into_pin",
    ),
    ("cell::Cell", "swap as_ptr from_mut as_slice_of_cells as_array_of_cells"),
    (
        "collections::vec_deque::VecDeque",
        "capacity try_reserve_exact try_reserve shrink_to_fit shrink_to as_slices as_mut_slices push_front_mut \
         push_back_mut insert_mut make_contiguous binary_search binary_search_by binary_search_by_key \
         partition_point",
    ),
    ("io::Error", "last_os_error from_raw_os_error raw_os_error get_ref get_mut into_inner downcast"),
    ("iter::Peekable", "next_if_map next_if_map_mut"),
    ("net::IpAddr", "is_ipv4 is_ipv6 to_canonical"),
    ("net::Ipv4Addr", "is_documentation to_ipv6_compatible to_ipv6_mapped"),
    ("net::Ipv6Addr", "from_segments is_unique_local is_unicast_link_local to_ipv4_mapped to_ipv4 to_canonical"),
    ("num::NonZero", "new_unchecked"),
    (
        "string::String",
        "into_raw_parts from_raw_parts from_utf8_unchecked try_reserve try_reserve_exact as_mut_vec \
         leak",
    ),
    ("time::Duration", "mul_f32 div_f32 div_duration_f64 div_duration_f32 try_from_secs_f32 try_from_secs_f64"),
];

impl Names {
    /// How the tables know a struct or an enum of the library.
    pub fn type_key(&self, id: DefId) -> Option<String> {
        let def = Some(self.def(id)).filter(|def| def.is_library())?;
        Some([self.public_path(def.scope), vec![def.name()]].concat().join("::"))
    }

    /// Reads the modules in which a type may have an inherent member of this name.
    pub fn read_member(&self, key: &str, name: Name) {
        HOMES.iter().filter(|(own, _)| *own == key).for_each(|(_, module)| self.read_library(module));
        let apart = APART.iter().filter(|(own, _, names)| *own == key && lists(names, name));
        apart.for_each(|(_, module, _)| self.read_library(module));
    }

    /// Whether Rust gives a type an inherent member of this name, and the library does not.
    pub fn lacks_member(key: &str, name: Name) -> bool {
        LACKING.iter().any(|(own, names)| *own == key && lists(names, name))
    }

    /// Where the tables are wrong about a library that has been read whole. `key_of` tells the type of an `impl`.
    pub(crate) fn directory_mistakes(&self, key_of: &dyn Fn(&Def) -> Vec<String>) -> Vec<String> {
        let (mut mistakes, mut found) = (Vec::new(), Vec::new());
        let is_inherent = |def: &&std::rc::Rc<Def>| def.implementation().is_some_and(|block| block.of_trait.is_none());
        for block in self.defs_of(LIBRARY).iter().filter(is_inherent) {
            let module = self.scope(block.scope).path[1..].join("::");
            for key in key_of(block) {
                let is_divided = APART.iter().any(|(own, ..)| *own == key);
                let is_home =
                    HOMES.contains(&(&key, &module)) || key.rsplit_once("::").is_some_and(|(own, _)| own == module);
                for member in block.members().iter().map(|id| self.def(*id)) {
                    let name = member.name();
                    let is_listed =
                        APART.iter().any(|(own, at, names)| *own == key && *at == module && lists(names, name));
                    if is_divided && !is_home && !is_listed && member.visibility == super::Visibility::Public {
                        mistakes.push(format!("`{name}` of `{key}` is in `{module}`, and not listed there"));
                    } else if Names::lacks_member(&key, name) {
                        mistakes.push(format!("`{name}` of `{key}` is listed as lacking"));
                    }
                    found.push((key.clone(), name));
                }
            }
        }
        for (key, module, names) in APART {
            let absent = names.split(' ').filter(|name| !found.contains(&((*key).to_owned(), name)));
            mistakes.extend(absent.map(|name| format!("`{name}` of `{key}` is not in `{module}`")));
        }
        for (path, names) in METHODS {
            let members = self.def(self.lang(path)).members().iter().map(|id| self.def(*id)).collect::<Vec<_>>();
            let functions = members.iter().filter(|def| def.function().is_some() && !def.name().starts_with("__"));
            let (mut own, mut listed): (Vec<Name>, Vec<Name>) =
                (functions.map(|def| def.name()).collect(), names.split(' ').collect());
            own.sort_unstable();
            listed.sort_unstable();
            mistakes.extend((own != listed).then(|| format!("`{path}` has {own:?}, and is listed with {listed:?}")));
        }
        mistakes
    }
}
