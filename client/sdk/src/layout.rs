//! Checks that a chain lays out Assay's own types as this library does.
//!
//! Those types use their own codec, which goes by position. subxt compares names and types, and ignores both
//! the order of fields and the indices of variants.

use crate::{
    error::{Error, Result},
    generated::OWN_METADATA,
};
use scale_info::{Field, Type, TypeDef, Variant, form::PortableForm};
use std::collections::BTreeSet;
use subxt::Metadata;

type PortableType = Type<PortableForm>;

/// Checks what subxt cannot. A struct with other fields passes, so that only the items that use it fail.
pub fn check(chain: &Metadata) -> Result<()> {
    check_all(chain, |expected, found| {
        has_same_layout(expected, found) || has_other_fields(expected, found)
    })
}

/// Checks for a view function, whose types subxt does not compare.
pub fn check_exactly(chain: &Metadata) -> Result<()> {
    check_all(chain, has_same_layout)
}

fn check_all(chain: &Metadata, is_safe: fn(&PortableType, &PortableType) -> bool) -> Result<()> {
    for expected in primitives(&OWN_METADATA) {
        let mut namesakes = primitives(chain).filter(|found| found.path == expected.path);
        if namesakes.any(|found| !is_safe(expected, found)) {
            let cause = "it has other fields or indices".into();
            return Err(Error::Incompatible { item: expected.path.to_string(), cause });
        }
    }
    Ok(())
}

fn has_other_fields(expected: &PortableType, found: &PortableType) -> bool {
    let names = |ty: &PortableType| match &ty.type_def {
        TypeDef::Composite(it) => it.fields.iter().map(|field| field.name.clone()).collect(),
        _ => BTreeSet::new(),
    };
    names(expected) != names(found)
}

fn primitives(metadata: &Metadata) -> impl Iterator<Item = &PortableType> {
    let types = metadata.types().types.iter().map(|entry| &entry.ty);
    types.filter(|ty| {
        let home = ty.path.segments.first();
        home.is_some_and(|name| name.starts_with("assay_") && name != "assay_runtime")
    })
}

/// An enum may have variants that the other lacks, as long as they take no index of the other's.
fn has_same_layout(expected: &PortableType, found: &PortableType) -> bool {
    let agree = |a: &Variant<PortableForm>, b: &Variant<PortableForm>| {
        if a.name == b.name {
            a.index == b.index && have_same_names(&a.fields, &b.fields)
        } else {
            a.index != b.index
        }
    };
    match (&expected.type_def, &found.type_def) {
        (TypeDef::Composite(a), TypeDef::Composite(b)) => have_same_names(&a.fields, &b.fields),
        (TypeDef::Variant(a), TypeDef::Variant(b)) => {
            a.variants.iter().all(|one| b.variants.iter().all(|other| agree(one, other)))
        }
        _ => false,
    }
}

fn have_same_names(a: &[Field<PortableForm>], b: &[Field<PortableForm>]) -> bool {
    a.iter().map(|field| &field.name).eq(b.iter().map(|field| &field.name))
}
