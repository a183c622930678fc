use crate::{Weightless, gate};
use assay_solver::{Budget, Solver};
use frame_support::{assert_ok, derive_impl};
use pallet_equihash::{Error, SolutionBytes};

frame_support::construct_runtime!(
    pub enum Test {
        System: frame_system,
        Equihash: pallet_equihash,
        Gate: gate,
    }
);

#[derive_impl(frame_system::config_preludes::TestDefaultConfig)]
impl frame_system::Config for Test {
    type Block = frame_system::mocking::MockBlock<Self>;
}

#[derive_impl(pallet_equihash::config_preludes::TestDefaultConfig)]
impl pallet_equihash::Config for Test {}

impl gate::Config for Test {
    type Equihash = Equihash;
    type WeightInfo = Weightless;
}

#[test]
fn a_proof_opens_the_gate_once_and_for_its_finder_alone() {
    sp_io::TestExternalities::default().execute_with(|| {
        let mut solver = Solver::new(gate::PARAMS, &Budget::new(1 << 24)).unwrap();
        let solve =
            |salt| Some((salt, solver.solve(&gate::TAG, &Gate::input(&1, salt)).unwrap().pop()?));
        let (salt, solution) = (0..).find_map(solve).unwrap();
        let solution = SolutionBytes::truncate_from(solution);
        let enter = |who| Gate::enter(RuntimeOrigin::signed(who), salt, solution.clone());

        assert_eq!(enter(2), Err(Error::<Test>::NoCollision.into()));
        assert_ok!(enter(1));
        assert_eq!(enter(1), Err(Error::<Test>::NoCollision.into()));
    });
}
