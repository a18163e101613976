//! Numbers as a reply prints them.

/// Puts commas between the thousands.
pub(crate) fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

pub(crate) fn size(bytes: u64) -> String {
    match bytes {
        0..1_000_000 => format!("{} KB", bytes.div_ceil(1000)),
        1_000_000..10_000_000 => format!("{:.1} MB", bytes as f64 / 1e6),
        _ => format!("{} MB", grouped((bytes as f64 / 1e6).round() as u64)),
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn a_grouped_number_reads_back(number in proptest::prelude::any::<u64>(), shift in 0..64u32) {
        let text = grouped(number >> shift);
        proptest::prop_assert_eq!(text.replace(',', "").parse(), Ok(number >> shift));
        proptest::prop_assert!(text.split(',').skip(1).all(|group| group.len() == 3));
    }
}
