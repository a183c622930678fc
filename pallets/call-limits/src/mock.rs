//! A runtime for the benchmarks' tests. The rules are tested in Assay's own runtime.

use crate::{Config, Weightless};
use frame_support::{derive_impl, traits::ConstU32};

frame_support::construct_runtime!(
    pub enum Test {
        System: frame_system,
        CallLimits: crate,
    }
);

#[derive_impl(frame_system::config_preludes::TestDefaultConfig)]
impl frame_system::Config for Test {
    type Block = frame_system::mocking::MockBlock<Self>;
}

impl Config for Test {
    type MaxNesting = ConstU32<16>;
    type ReservedLength = ConstU32<4_096>;
    type WeightInfo = Weightless;
}
