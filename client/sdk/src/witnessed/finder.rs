//! Finds the calls of one kind in a transaction, however deep other calls wrap them.
//!
//! It follows the types in the chain's metadata, so it knows every wrapper, and never mistakes data for a call.

use codec::{Compact, Decode};
use scale_info::{TypeDef, TypeDefPrimitive, form::PortableForm};
use subxt::{
    Metadata,
    ext::{
        frame_decode::extrinsics::ExtrinsicTypeInfo,
        scale_decode::visitor::{IgnoreVisitor, decode_with_visitor},
    },
};

/// A chain takes calls nested 256 deep, and each is a few types inside its wrapper.
const MAX_TYPE_DEPTH: usize = 4 * 256;

/// The top two bits of a transaction's first byte.
const BARE: u8 = 0b00;
const GENERAL: u8 = 0b01;
const SIGNED: u8 = 0b10;

/// The remaining arguments of each call in `transaction` whose bytes begin with `call_start`.
///
/// The search ends where the transaction does not fit the metadata, as one from an earlier runtime may not.
pub fn find_calls<Arguments: Decode>(
    metadata: &Metadata,
    call_start: &[u8],
    transaction: &[u8],
) -> Vec<Arguments> {
    let call_type = metadata.outer_enums().call_enum_ty();
    let mut finder =
        Finder { metadata, call_type, call_start, unread: transaction, found: Vec::new() };
    finder.read_transaction();
    finder.found
}

/// Each method moves past what it reads, or returns `None` if the bytes do not fit.
struct Finder<'a, Arguments> {
    metadata: &'a Metadata,
    call_type: u32,
    call_start: &'a [u8],
    unread: &'a [u8],
    found: Vec<Arguments>,
}

impl<'a, Arguments: Decode> Finder<'a, Arguments> {
    fn read_transaction(&mut self) -> Option<()> {
        let _length: Compact<u32> = self.decode()?;
        match self.decode::<u8>()? >> 6 {
            BARE => {}
            GENERAL => {
                let version = self.decode()?;
                self.read_extensions(Some(version))?;
            }
            SIGNED => {
                let types = self.metadata.extrinsic_signature_info().ok()?;
                self.read_each([types.address_id, types.signature_id], 0)?;
                self.read_extensions(None)?;
            }
            _ => return None,
        }
        self.read(self.call_type, 0)
    }

    fn read_extensions(&mut self, version: Option<u8>) -> Option<()> {
        let extensions = self.metadata.extrinsic_extension_info(version).ok()?.extension_ids;
        self.read_each(extensions.iter().map(|extension| extension.id), 0)
    }

    fn read(&mut self, ty: u32, depth: usize) -> Option<()> {
        if depth > MAX_TYPE_DEPTH {
            return None;
        }
        if ty == self.call_type
            && let Some(rest) = self.unread.strip_prefix(self.call_start)
        {
            self.unread = rest;
            let arguments = self.decode()?;
            self.found.push(arguments);
            return Some(());
        }
        match self.definition(ty)? {
            TypeDef::Composite(composite) => {
                self.read_each(composite.fields.iter().map(|field| field.ty.id), depth)
            }
            TypeDef::Tuple(tuple) => self.read_each(tuple.fields.iter().map(|ty| ty.id), depth),
            TypeDef::Variant(choice) => {
                let index: u8 = self.decode()?;
                let variant = choice.variants.iter().find(|variant| variant.index == index)?;
                self.read_each(variant.fields.iter().map(|field| field.ty.id), depth)
            }
            TypeDef::Array(array) => self.read_items(array.type_param.id, array.len, depth),
            TypeDef::Sequence(sequence) => {
                let Compact(len) = self.decode::<Compact<u32>>()?;
                self.read_items(sequence.type_param.id, len, depth)
            }
            // The account index of a chain that has none takes no bytes, and the library below rejects it.
            TypeDef::Compact(compact) if self.is_unit(compact.type_param.id) => Some(()),
            _ => {
                let types = self.metadata.types();
                decode_with_visitor(&mut self.unread, ty, types, IgnoreVisitor::new()).ok()
            }
        }
    }

    fn read_each(&mut self, types: impl IntoIterator<Item = u32>, depth: usize) -> Option<()> {
        types.into_iter().try_for_each(|ty| self.read(ty, depth + 1))
    }

    fn read_items(&mut self, ty: u32, len: u32, depth: usize) -> Option<()> {
        // Bytes are passed in one step, so a remark costs the same however long it is.
        if let TypeDef::Primitive(TypeDefPrimitive::U8) = self.definition(ty)? {
            self.unread = self.unread.get(len as usize..)?;
            return Some(());
        }
        self.read_each((0..len).map(|_| ty), depth)
    }

    fn decode<T: Decode>(&mut self) -> Option<T> {
        T::decode(&mut self.unread).ok()
    }

    fn definition(&self, ty: u32) -> Option<&'a TypeDef<PortableForm>> {
        Some(&self.metadata.types().resolve(ty)?.type_def)
    }

    fn is_unit(&self, ty: u32) -> bool {
        matches!(self.definition(ty), Some(TypeDef::Tuple(tuple)) if tuple.fields.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generated::OWN_METADATA;
    use codec::Encode;

    fn call(metadata: &Metadata, pallet: &str, name: &str, arguments: &[u8]) -> Vec<u8> {
        let pallet = metadata.pallet_by_name(pallet).unwrap();
        let index = pallet.call_variant_by_name(name).unwrap().index;
        [&[pallet.call_index(), index], arguments].concat()
    }

    /// A call with one number, which stands for the kind that is looked for.
    fn wanted(metadata: &Metadata, number: u64) -> Vec<u8> {
        call(metadata, "System", "set_heap_pages", &number.encode())
    }

    fn batch(metadata: &Metadata, calls: &[Vec<u8>]) -> Vec<u8> {
        let list = [Compact(calls.len() as u32).encode(), calls.concat()].concat();
        call(metadata, "Utility", "force_batch", &list)
    }

    fn find(metadata: &Metadata, call: &[u8]) -> Vec<u64> {
        const BARE_V5: u8 = 5;
        let transaction = [&[BARE_V5], call].concat().encode();
        find_calls(metadata, &wanted(metadata, 0)[..2], &transaction)
    }

    #[test]
    fn calls_are_found_in_every_wrapper_and_not_in_data() {
        let metadata = &OWN_METADATA;
        let remark = call(metadata, "System", "remark", &wanted(metadata, 9).repeat(99).encode());
        let as_root = call(metadata, "Sudo", "sudo", &batch(metadata, &[wanted(metadata, 2)]));
        let to_an_index = call(metadata, "Balances", "transfer_keep_alive", &[1, 4]);
        assert_eq!(find(metadata, &wanted(metadata, 1)), [1]);
        assert_eq!(find(metadata, &remark), [0; 0]);
        let calls = [wanted(metadata, 1), remark, as_root, to_an_index, wanted(metadata, 3)];
        assert_eq!(find(metadata, &batch(metadata, &calls)), [1, 2, 3]);
    }

    #[test]
    fn a_call_is_found_as_deep_as_a_chain_allows_and_no_depth_exhausts_the_stack() {
        let metadata = &OWN_METADATA;
        let wrapper = batch(metadata, &[Vec::new()]);
        let nested = |depth| [wrapper.repeat(depth), wanted(metadata, 7)].concat();
        assert_eq!(find(metadata, &nested(256)), [7]);
        assert_eq!(find(metadata, &nested(1_000_000)), [0; 0]);
    }
}
