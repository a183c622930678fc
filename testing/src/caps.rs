//! Tests of each instruction set. Those of a set that this processor lacks show as ignored.

/// Declares a test for each `assay_cpu::Cap`, from a function that takes one.
#[macro_export]
macro_rules! cap_tests {
    ($(fn $name:ident($cap:ident: $Cap:ty) $body:block)*) => {$(
        mod $name {
            use super::*;

            fn check($cap: $Cap) $body

            #[test]
            fn portable() {
                check(<$Cap>::Portable);
            }
            $crate::avx2_test!(fn avx2() { check(<$Cap>::Avx2); });
            $crate::avx512_test!(fn avx512() { check(<$Cap>::Avx512); });
        }
    )*};
}

#[cfg(has_avx2)]
#[doc(hidden)]
#[macro_export]
macro_rules! avx2_test {
    ($test:item) => {
        #[test]
        $test
    };
}

#[cfg(not(has_avx2))]
#[doc(hidden)]
#[macro_export]
macro_rules! avx2_test {
    ($test:item) => {
        #[test]
        #[ignore = "needs AVX2 and SHA-NI"]
        $test
    };
}

#[cfg(has_avx512)]
#[doc(hidden)]
#[macro_export]
macro_rules! avx512_test {
    ($test:item) => {
        #[test]
        $test
    };
}

#[cfg(not(has_avx512))]
#[doc(hidden)]
#[macro_export]
macro_rules! avx512_test {
    ($test:item) => {
        #[test]
        #[ignore = "needs AVX-512"]
        $test
    };
}
