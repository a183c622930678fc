//! Tests of each instruction set. Those of a set that this processor lacks show as ignored.

/// Declares a test for each `assay_cpu::Cap`, from a function that takes one.
///
/// The middle cap's test needs its vector instructions. With `sha_test:` before the functions, it needs
/// its SHA instructions instead.
#[macro_export]
macro_rules! cap_tests {
    (fn $($functions:tt)*) => {
        $crate::cap_tests!(avx2_test: fn $($functions)*);
    };
    ($middle_test:ident: $(fn $name:ident($cap:ident: $Cap:ty) $body:block)*) => {$(
        mod $name {
            use super::*;

            fn check($cap: $Cap) $body

            #[test]
            fn portable() {
                check(<$Cap>::Portable);
            }
            $crate::$middle_test!(fn avx2() { check(<$Cap>::Avx2); });
            $crate::avx512_test!(fn avx512() { check(<$Cap>::Avx512); });
        }
    )*};
}

/// Defines the macro `$name`, which declares a test that is ignored unless `$condition` holds.
macro_rules! gate {
    ($name:ident, $condition:ident, $reason:literal) => {
        #[cfg($condition)]
        #[doc(hidden)]
        #[macro_export]
        macro_rules! $name {
            ($test:item) => {
                #[test]
                $test
            };
        }

        #[cfg(not($condition))]
        #[doc(hidden)]
        #[macro_export]
        macro_rules! $name {
            ($test:item) => {
                #[test]
                #[ignore = $reason]
                $test
            };
        }
    };
}

gate!(avx2_test, has_avx2, "needs AVX2 and AES-NI, or NEON");
gate!(sha_test, has_sha, "needs SHA instructions");
gate!(avx512_test, has_avx512, "needs AVX-512");
