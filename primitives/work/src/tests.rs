use super::*;
use primitive_types::U512;

fn hash(number: U256) -> [u8; 32] {
    number.to_little_endian()
}

#[test]
fn compact_bits_expand() {
    for (bits, target) in [
        (0x0112_3456, U256::from(0x12)),
        (0x0212_3456, U256::from(0x1234)),
        (0x0312_3456, U256::from(0x12_3456)),
        (0x0412_3456, U256::from(0x1234_5600)),
        (0x2200_00ff, U256::from(0xff) << 248),
    ] {
        assert_eq!(Target::from_compact(bits), Ok(Target(target)), "{bits:08x}");
    }
}

#[test]
fn compact_bits_that_state_no_target_are_refused() {
    for (bits, error) in [
        (0x3c00_00ff, TargetError::Overflow),
        (0x2300_0001, TargetError::Overflow),
        (0x2200_0100, TargetError::Overflow),
        (0x2101_0000, TargetError::Overflow),
        (0x0180_0000, TargetError::Negative),
        (0x0492_3456, TargetError::Negative),
        (0x0100_3456, TargetError::Zero),
        (0xff00_0000, TargetError::Zero),
        (0, TargetError::Zero),
    ] {
        assert_eq!(Target::from_compact(bits), Err(error), "{bits:08x}");
    }
}

#[test]
fn a_hash_equal_to_the_target_meets_it() {
    let target = Target::from_compact(0x1c01_2345).unwrap();
    assert!(target.is_met_by(&hash(target.0)));
    assert!(!target.is_met_by(&hash(target.0 + 1)));
}

#[test]
fn work_equals_the_wide_division_at_every_exponent() {
    let mantissas = [1, 0xff, 0x100, 0xffff, 0x01_0000, 0x7f_ffff];
    let all_bits = (0..=255).flat_map(|exponent| mantissas.map(|low| exponent << 24 | low));
    let targets: Vec<_> = all_bits.filter_map(|bits| Target::from_compact(bits).ok()).collect();
    assert_eq!(targets.len(), 192);
    for target in targets {
        let expected = (U512::one() << 256) / (U512::from(target.0) + 1);
        assert_eq!(U512::from(target.work().0), expected);
    }
}

#[test]
fn a_difficulty_is_met_up_to_its_exact_bound() {
    for value in [2, 3, 1 << 64, u128::MAX] {
        let (difficulty, largest) = (Difficulty::new(value).unwrap(), U256::MAX / value);
        assert!(difficulty.is_met_by(&hash(largest)));
        assert!(!difficulty.is_met_by(&hash(largest + 1)));
    }
    assert!(Difficulty::ONE.is_met_by(&[0xff; 32]));
}

#[test]
fn zero_is_no_difficulty() {
    assert_eq!(Difficulty::new(0), None);
    assert!(Difficulty::decode(&mut &[0; 16][..]).is_err());
}

#[test]
fn compact_bits_are_cut_to_three_bytes_or_to_two_beside_the_sign() {
    for (value, bits) in [
        (U256::zero(), 0),
        (0x12.into(), 0x0112_0000),
        (0x80.into(), 0x0200_8000),
        (0x1234_5678.into(), 0x0412_3456),
        (0x9234_5678_u32.into(), 0x0500_9234),
        (U256::MAX >> 13, 0x1f07_ffff),
        (U256::MAX, 0x2100_ffff),
    ] {
        assert_eq!(Target::compact_below(value), bits, "{value:x}");
    }
}
