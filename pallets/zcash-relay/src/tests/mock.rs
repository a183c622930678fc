use crate::*;
use assay_equihash::Params;
use assay_solver::{Budget, Solver};
use assay_zcash::{PERSONALIZATION, synthetic::Builder};
use frame_support::{
    derive_impl,
    dispatch::{DispatchResultWithPostInfo, GetDispatchInfo, extract_actual_weight},
    traits::{ConstU32, Time},
    weights::Weight,
};
use sp_runtime::traits::Dispatchable;

frame_support::construct_runtime!(
    pub enum Test {
        System: frame_system,
        Equihash: pallet_equihash,
        ZcashRelay: pallet_relay,
    }
);

#[derive_impl(pallet_equihash::config_preludes::TestDefaultConfig)]
impl pallet_equihash::Config for Test {
    type WeightInfo = OnePerSolution;
}

impl Config for Test {
    type Protocol = crate::Zcash<Equihash>;
    type Clock = Clock;
    type AdminOrigin = frame_system::EnsureRoot<u64>;
    type KeptHeaders = ConstU32<256>;
    type MaxForkDepth = ConstU32<30>;
    type MaxForkHeaders = ConstU32<60>;
    type MaxBatchHeaders = ConstU32<100>;
    type FreeHeaders = ConstU32<4>;
    type WeightInfo = Weightless;
}

pub struct OnePerSolution;

macro_rules! weights {
    ($($name:ident),*) => { $(fn $name() -> Weight { Weight::from_parts(1, 0) })* };
}

impl pallet_equihash::WeightInfo for OnePerSolution {
    weights!(verify_solution, verify_zcash_header, native_k5, native_k7, native_k9, native_zcash);
    weights!(wasm_k5, wasm_k7, wasm_k9, wasm_zcash);
}

/// Mines `count` headers with that Merkle root, each so many seconds after its parent.
pub fn mine(builder: &mut Builder, count: u32, spacing: u64, root: Hash) -> Vec<Vec<u8>> {
    let mut solver = Solver::new(Params::N48K5, &Budget::new(1 << 24)).unwrap();
    let mut solve = |input: &[u8]| solver.solve(&PERSONALIZATION, input).unwrap();
    (0..count)
        .map(|_| builder.mine(builder.tip().time + spacing, root, &mut solve).unwrap())
        .collect()
}

#[derive_impl(frame_system::config_preludes::TestDefaultConfig)]
impl frame_system::Config for Test {
    type Block = frame_system::mocking::MockBlock<Self>;
}

pub const NOW: u64 = 1_800_000_000;

pub struct Clock;

impl Time for Clock {
    type Moment = u64;

    fn now() -> u64 {
        NOW * 1_000
    }
}

pub fn next_block() {
    System::set_block_number(System::block_number() + 1);
}

pub fn run(test: impl FnOnce()) {
    sp_io::TestExternalities::default().execute_with(|| {
        next_block();
        test();
        frame_support::assert_ok!(Pallet::<Test>::check_state());
    });
}

pub fn start(checkpoint: Checkpoint) {
    frame_support::assert_ok!(Pallet::<Test>::start(RuntimeOrigin::root(), checkpoint));
    next_block();
}

pub fn height() -> u32 {
    Pallet::<Test>::status().unwrap().height
}

/// Returns the result, and the proofs of work that it was charged for.
pub fn submit(headers: &[Vec<u8>]) -> (DispatchResultWithPostInfo, u64) {
    let headers = headers.iter().map(|header| header.clone().try_into().unwrap());
    let headers = headers.collect::<Vec<_>>().try_into().unwrap();
    let call = RuntimeCall::from(Call::<Test>::submit { headers });
    let info = call.get_dispatch_info();
    let result = call.dispatch(RuntimeOrigin::signed(1));
    (result, extract_actual_weight(&result, &info).ref_time())
}

#[track_caller]
pub fn refusal(headers: &[Vec<u8>]) -> (sp_runtime::DispatchError, u64) {
    let (result, proofs) = submit(headers);
    (result.unwrap_err().error, proofs)
}
