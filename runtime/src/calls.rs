//! The names of the runtime's pallets and calls, for the checks that must cover every one.

use crate::{AllPalletsWithSystem, RuntimeCall};
use frame_support::traits::PalletsInfoAccess;
use scale_info::{Type, TypeDef, TypeInfo, Variant};

/// The SDK's pallets have indices below this, and Assay's own from it on.
const FIRST_OWN_PALLET: u8 = 20;

/// Each call of every pallet as `Pallet.call`, from the types that the metadata is made of.
pub fn all_calls() -> Vec<String> {
    calls_from(0)
}

/// The calls of Assay's own pallets.
pub fn own_calls() -> Vec<String> {
    calls_from(FIRST_OWN_PALLET)
}

/// The names of Assay's own pallets in this runtime, such as `Jobs`.
pub fn own_pallets() -> Vec<&'static str> {
    let pallets = AllPalletsWithSystem::infos().into_iter();
    let own = pallets.filter(|pallet| pallet.index >= FIRST_OWN_PALLET.into());
    own.map(|pallet| pallet.name).collect()
}

fn calls_from(first_pallet: u8) -> Vec<String> {
    let calls_of = |pallet: Variant| {
        let calls = pallet.fields.iter().flat_map(|field| variants(field.ty.type_info()));
        calls.map(|call| format!("{}.{}", pallet.name, call.name)).collect::<Vec<_>>()
    };
    let pallets = variants(RuntimeCall::type_info()).into_iter();
    pallets.filter(|pallet| pallet.index >= first_pallet).flat_map(calls_of).collect()
}

fn variants(of: Type) -> Vec<Variant> {
    if let TypeDef::Variant(definition) = of.type_def { definition.variants } else { Vec::new() }
}
