//! The limits on keys and inputs, and the reference library's hashes.

use assay_randomx::{
    Error, Input, Key, Version,
    engine::{Engine, Settings},
};
use assay_testing::{vector_tests, vectors};

vector_tests!(
    fn hashes_match_and_lengths_outside_the_limits_are_refused() {
        let engine = Engine::new(Settings::default());
        for case in vectors("randomx-cases") {
            let (key, input) = (case.bytes("key"), case.bytes("input"));
            match (key.len(), input.len()) {
                (0 | 61.., _) => assert_eq!(Key::new(&key), Err(Error::InvalidKeyLength)),
                (_, 0 | 1025..) => assert_eq!(Input::new(&input), Err(Error::InvalidInputLength)),
                _ => assert_eq!(
                    engine.hash(Version::V1, Key::new(&key).unwrap(), Input::new(&input).unwrap()),
                    Ok(case.array("hash"))
                ),
            }
        }
    }
);

#[test]
fn keys_and_inputs_have_their_limits() {
    for (len, is_key, is_input) in [
        (0, false, false),
        (1, true, true),
        (31, true, true),
        (60, true, true),
        (61, false, true),
        (1024, false, true),
        (1025, false, false),
    ] {
        let bytes = vec![0; len];
        assert_eq!(Key::new(&bytes).err(), (!is_key).then_some(Error::InvalidKeyLength));
        assert_eq!(Input::new(&bytes).err(), (!is_input).then_some(Error::InvalidInputLength));
    }
}
