//! Runtimes that have Assay's pallets, but are not Assay's.

use crate::fake_node::{FakeNode, Fate};
use assay_randomx::Key;
use assay_sdk::{Error, Sender, Signer, calls, runtime};
use frame_metadata::v15::RuntimeMetadataV15;
use scale_info::{TypeDef, Variant, form::PortableForm};

async fn sender(node: &FakeNode) -> Sender {
    let chain = node.endpoint().connect().await.unwrap();
    chain.sender(Signer::development("//Alice").unwrap()).await.unwrap()
}

fn variants(metadata: &mut RuntimeMetadataV15, id: u32) -> &mut Vec<Variant<PortableForm>> {
    match &mut metadata.types.types[id as usize].ty.type_def {
        TypeDef::Variant(enumeration) => &mut enumeration.variants,
        _ => panic!("type {id} is not an enum"),
    }
}

fn calls_of<'a>(
    metadata: &'a mut RuntimeMetadataV15,
    pallet: &str,
) -> &'a mut Vec<Variant<PortableForm>> {
    let pallet = metadata.pallets.iter().find(|it| it.name == pallet).unwrap();
    variants(metadata, pallet.calls.as_ref().unwrap().ty.id)
}

/// Adds 100 to every pallet's index, and drops `Utility`.
fn rearrange(metadata: &mut RuntimeMetadataV15) {
    metadata.pallets.retain(|pallet| pallet.name != "Utility");
    for pallet in &mut metadata.pallets {
        pallet.index += 100;
    }
    let enums = metadata.outer_enums.clone();
    for outer in [enums.call_enum_ty, enums.event_enum_ty, enums.error_enum_ty] {
        let pallets = variants(metadata, outer.id);
        pallets.retain(|pallet| pallet.name != "Utility");
        for pallet in pallets {
            pallet.index += 100;
        }
    }
}

#[tokio::test]
async fn pallets_are_found_at_other_indices() {
    let node = FakeNode::with_runtime(rearrange);
    let cleared = runtime::jobs::Event::Cleared { id: 9, refunded: 40 };
    let in_use = runtime::Error::RandomX(runtime::random_x::Error::KeyInUse);
    let refusal = Fate::Fails(in_use.clone());
    node.then(|_| Fate::Succeeds(vec![runtime::Event::Jobs(cleared)])).then(|_| refusal);

    let mut sender = sender(&node).await;
    assert!(sender.quote(&calls::close_job(9)).await.is_ok());
    assert_eq!(sender.clear_job(9).await, Ok(40));
    let error = sender.submit(&calls::remove_key(Key::new(&[7]).unwrap())).await.unwrap_err();
    assert_eq!(error.pallet_error(), Some(&in_use));

    let offered = &node.chain().offered;
    assert!(offered[0].ends_with(&[124, 4, 9, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255]));
    assert!(offered[1].ends_with(&[106, 0, 121, 3, 1 << 2, 7]));
}

#[tokio::test]
async fn a_call_of_other_types_is_named_and_never_sent() {
    let node = FakeNode::with_runtime(|metadata| {
        let calls = calls_of(metadata, "Jobs");
        let clear = calls.iter_mut().find(|call| call.name == "clear").unwrap();
        clear.fields[1].ty = clear.fields[0].ty;
    });
    let error = sender(&node).await.clear_job(0).await.unwrap_err();
    assert!(
        matches!(&error, Error::Incompatible { item, .. } if item == "Jobs.clear"),
        "{error:?}"
    );
    assert!(node.chain().offered.is_empty());
}

#[tokio::test]
async fn a_missing_call_is_named_also_through_sudo() {
    let node = FakeNode::with_runtime(|metadata| {
        calls_of(metadata, "RandomX").retain(|call| call.name != "retire_key");
    });
    let call = calls::retire_key(Key::new(&[7]).unwrap());
    let error = sender(&node).await.submit(&call).await.unwrap_err();
    assert!(matches!(error, Error::Incompatible { .. }), "{error:?}");
    assert!(error.to_string().contains("retire_key"), "{error}");
}

#[tokio::test]
async fn a_runtime_api_of_other_types_is_named() {
    let node = FakeNode::with_runtime(|metadata| {
        let api = metadata.apis.iter_mut().find(|api| api.name == "JobsApi").unwrap();
        let job = api.methods.iter_mut().find(|method| method.name == "job").unwrap();
        job.output = job.inputs[0].ty;
    });
    let state = node.endpoint().connect().await.unwrap().latest().await.unwrap();
    let error = state.job(0).await.unwrap_err();
    assert!(
        matches!(&error, Error::Incompatible { item, .. } if item == "JobsApi.job"),
        "{error:?}"
    );
}

fn type_at<'a>(metadata: &'a mut RuntimeMetadataV15, path: &str) -> &'a mut TypeDef<PortableForm> {
    let mut types = metadata.types.types.iter_mut();
    &mut types.find(|entry| entry.ty.path.to_string() == path).unwrap().ty.type_def
}

#[tokio::test]
async fn fields_in_another_order_and_variants_at_other_indices_are_named() {
    for path in ["assay_job::Worker", "assay_sum_trie::digest::Format"] {
        let node = FakeNode::with_runtime(|metadata| match type_at(metadata, path) {
            TypeDef::Composite(structure) => structure.fields.reverse(),
            TypeDef::Variant(enumeration) => enumeration.variants[0].index = 7,
            _ => unreachable!(),
        });
        let error = node.endpoint().connect().await.unwrap().latest().await.err().unwrap();
        assert!(matches!(&error, Error::Incompatible { item, .. } if item == path), "{error:?}");
    }
}

#[tokio::test]
async fn a_storage_item_of_other_types_is_named() {
    let node = FakeNode::with_runtime(|metadata| {
        let TypeDef::Composite(record) = type_at(metadata, "pallet_sum_trie::record::TrieRecord")
        else {
            unreachable!()
        };
        record.fields[1].ty = record.fields[0].ty;
    });
    let state = node.endpoint().connect().await.unwrap().latest().await.unwrap();
    let error = state.trie(0).await.unwrap_err();
    assert!(matches!(&error, Error::Incompatible { item, .. } if item == "SumTrie.Tries"));
}
