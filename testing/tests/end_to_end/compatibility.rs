//! Holds the chain's interface against the record of what has been released.
//!
//! Each line of the record is one fact. A new variant or function adds a line and harms nobody; any other
//! change takes a line away.

use crate::raw;
use assay_testing::Node;
use codec::Decode;
use frame_metadata::{
    RuntimeMetadata, RuntimeMetadataPrefixed,
    v15::{RuntimeMetadataV15, StorageEntryType},
};
use scale_info::{Field, PortableRegistry, TypeDef, form::PortableForm};
use serde_json::json;
use sp_runtime_interface::sp_wasm_interface::HostFunctions;
use std::{collections::BTreeSet, env, fs};

const RECORD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/interface.txt");

struct Facts<'a> {
    types: &'a PortableRegistry,
    described: BTreeSet<u32>,
    lines: BTreeSet<String>,
}

impl Facts<'_> {
    /// Names a type, and notes the encoding of each named type in it.
    fn name(&mut self, id: u32) -> String {
        let ty = self.types.resolve(id).unwrap();
        let Some(ident) = ty.path.ident() else {
            return match &ty.type_def {
                TypeDef::Sequence(it) => format!("[{}]", self.name(it.type_param.id)),
                TypeDef::Array(it) => format!("[{}; {}]", self.name(it.type_param.id), it.len),
                TypeDef::Tuple(it) => format!("({})", self.names(it.fields.iter().map(|ty| ty.id))),
                TypeDef::Compact(it) => format!("Compact<{}>", self.name(it.type_param.id)),
                TypeDef::Primitive(it) => format!("{it:?}").to_lowercase(),
                other => panic!("{other:?}"),
            };
        };
        // A type may move within its crate.
        let in_crate =
            ty.path.namespace().first().map_or(String::new(), |name| format!("{name}::"));
        let parameters = self.names(ty.type_params.iter().filter_map(|it| Some(it.ty?.id)));
        let name = format!("{in_crate}{ident}<{parameters}>").replace("<>", "");
        if self.described.insert(id) {
            let shapes = match &ty.type_def {
                TypeDef::Composite(it) => vec![self.fields(&it.fields)],
                TypeDef::Variant(it) => {
                    let variants = it.variants.iter();
                    variants
                        .map(|it| format!("{} {}{}", it.index, it.name, self.fields(&it.fields)))
                        .collect()
                }
                other => panic!("{other:?}"),
            };
            self.lines.extend(shapes.iter().map(|shape| format!("type {name} {shape}")));
        }
        name
    }

    fn names(&mut self, ids: impl Iterator<Item = u32>) -> String {
        ids.map(|id| self.name(id)).collect::<Vec<_>>().join(", ")
    }

    fn fields(&mut self, fields: &[Field<PortableForm>]) -> String {
        let field = |it: &Field<PortableForm>| {
            it.name.iter().map(|name| format!("{name}: ")).chain([self.name(it.ty.id)]).collect()
        };
        format!("({})", fields.iter().map(field).collect::<Vec<String>>().join(", "))
    }
}

fn facts_of(metadata: &RuntimeMetadataV15) -> BTreeSet<String> {
    let mut facts =
        Facts { types: &metadata.types, described: BTreeSet::new(), lines: BTreeSet::new() };
    let (outer, mut lines) = (&metadata.outer_enums, Vec::new());
    facts.names(
        [outer.call_enum_ty, outer.event_enum_ty, outer.error_enum_ty].iter().map(|ty| ty.id),
    );
    let extensions = metadata.extrinsic.signed_extensions.iter().map(|it| it.ty.id);
    lines.push(format!("extensions {}", facts.names(extensions)));
    for pallet in &metadata.pallets {
        for entry in pallet.storage.iter().flat_map(|storage| &storage.entries) {
            let layout = match &entry.ty {
                StorageEntryType::Plain(value) => facts.name(value.id),
                StorageEntryType::Map { hashers, key, value } => {
                    format!("{hashers:?} {} -> {}", facts.name(key.id), facts.name(value.id))
                }
            };
            lines.push(format!(
                "storage {}.{} {:?} {layout}",
                pallet.name, entry.name, entry.modifier
            ));
        }
        for constant in &pallet.constants {
            lines.push(format!(
                "constant {}.{} {}",
                pallet.name,
                constant.name,
                facts.name(constant.ty.id)
            ));
        }
    }
    for api in &metadata.apis {
        for method in &api.methods {
            let inputs = facts.names(method.inputs.iter().map(|input| input.ty.id));
            lines.push(format!(
                "api {}_{}({inputs}) -> {}",
                api.name,
                method.name,
                facts.name(method.output.id)
            ));
        }
    }
    let host_functions = assay_host::HostFunctions::host_functions().into_iter();
    lines.extend(host_functions.map(|it| format!("host {} {:?}", it.name(), it.signature())));
    facts.lines.into_iter().chain(lines).collect()
}

#[test]
fn nothing_that_was_released_has_changed() {
    let reply =
        Node::instant().rpc("state_call", json!(["Metadata_metadata_at_version", "0x0f000000"]));
    let encoded: Option<Vec<u8>> = raw::decode(&reply.get("result"));
    let prefixed = RuntimeMetadataPrefixed::decode(&mut &encoded.unwrap()[..]).unwrap();
    let RuntimeMetadata::V15(metadata) = prefixed.1 else { panic!("it is not version 15") };
    let today = facts_of(&metadata);
    let released: BTreeSet<_> =
        fs::read_to_string(RECORD).unwrap().lines().map(String::from).collect();

    let lost: Vec<_> = released.difference(&today).collect();
    assert!(lost.is_empty(), "programs and stored data rely on these: {lost:#?}");
    if env::var_os("ASSAY_RECORD").is_some() {
        return fs::write(RECORD, today.iter().map(|line| format!("{line}\n")).collect::<String>())
            .unwrap();
    }
    let new: Vec<_> = today.difference(&released).collect();
    assert!(new.is_empty(), "run this with ASSAY_RECORD=1 to record: {new:#?}");
}
