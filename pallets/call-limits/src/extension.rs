//! The transaction extension.

use crate::{Config, Pallet};
use alloc::vec::Vec;
use core::{
    fmt,
    marker::PhantomData,
    ops::{Deref, DerefMut},
};
use frame_support::{dispatch::DispatchInfo, pallet_prelude::*};
use scale_info::{StaticTypeInfo, Type};
use sp_runtime::{
    SaturatedConversion,
    traits::{
        DispatchOriginOf, Dispatchable, Implication, PostDispatchInfoOf, TransactionExtension,
        TransactionExtensionMetadata, ValidateResult,
    },
};

/// Applies [this pallet's rules](crate), and hands each transaction on to `Inner` with its full length.
///
/// `Inner` must hold `CheckWeight` and the extension that charges fees. The wrapper has no bytes of its
/// own and is not in the metadata, so clients see `Inner` alone.
#[derive(Clone, PartialEq, Eq, Encode, Decode, DecodeWithMemTracking)]
pub struct LimitCalls<T, Inner> {
    inner: Inner,
    runtime: PhantomData<T>,
}

impl<T, Inner> From<Inner> for LimitCalls<T, Inner> {
    fn from(inner: Inner) -> Self {
        Self { inner, runtime: PhantomData }
    }
}

impl<T, Inner> Deref for LimitCalls<T, Inner> {
    type Target = Inner;

    fn deref(&self) -> &Inner {
        &self.inner
    }
}

impl<T, Inner> DerefMut for LimitCalls<T, Inner> {
    fn deref_mut(&mut self) -> &mut Inner {
        &mut self.inner
    }
}

impl<T, Inner: fmt::Debug> fmt::Debug for LimitCalls<T, Inner> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.fmt(formatter)
    }
}

impl<T, Inner: StaticTypeInfo> TypeInfo for LimitCalls<T, Inner> {
    type Identity = Inner::Identity;

    fn type_info() -> Type {
        Inner::type_info()
    }
}

impl<T, Inner> TransactionExtension<T::RuntimeCall> for LimitCalls<T, Inner>
where
    T: Config + Send + Sync,
    T::RuntimeCall: Dispatchable<Info = DispatchInfo>,
    Inner: TransactionExtension<T::RuntimeCall>,
{
    const IDENTIFIER: &'static str = Inner::IDENTIFIER;
    type Implicit = Inner::Implicit;
    // Each stage passes the full length on to the next.
    type Val = (Inner::Val, usize);
    type Pre = (Inner::Pre, usize);

    fn implicit(&self) -> Result<Self::Implicit, TransactionValidityError> {
        self.inner.implicit()
    }

    fn metadata() -> Vec<TransactionExtensionMetadata> {
        Inner::metadata()
    }

    fn weight(&self, call: &T::RuntimeCall) -> Weight {
        let handling = Pallet::<T>::size_of(call).map_or(Weight::MAX, Pallet::<T>::weight_of);
        self.inner.weight(call).saturating_add(handling)
    }

    fn validate(
        &self,
        origin: DispatchOriginOf<T::RuntimeCall>,
        call: &T::RuntimeCall,
        info: &DispatchInfo,
        encoded_len: usize,
        implicit: Self::Implicit,
        implication: &impl Implication,
        source: TransactionSource,
    ) -> ValidateResult<Self::Val, T::RuntimeCall> {
        let len = Pallet::<T>::length_of(call, encoded_len.saturated_into())?;
        // The pool validates against a block without inherents, which no author makes.
        let limit = *T::BlockLength::get().max.get(info.class);
        let room = limit.saturating_sub(T::ReservedLength::get());
        ensure!(len <= room, InvalidTransaction::ExhaustsResources);

        let len = len as usize;
        let (validity, val, origin) =
            self.inner.validate(origin, call, info, len, implicit, implication, source)?;
        Ok((validity, (val, len), origin))
    }

    fn prepare(
        self,
        (val, len): Self::Val,
        origin: &DispatchOriginOf<T::RuntimeCall>,
        call: &T::RuntimeCall,
        info: &DispatchInfo,
        _encoded_len: usize,
    ) -> Result<Self::Pre, TransactionValidityError> {
        Ok((self.inner.prepare(val, origin, call, info, len)?, len))
    }

    fn post_dispatch(
        (pre, len): Self::Pre,
        info: &DispatchInfo,
        post_info: &mut PostDispatchInfoOf<T::RuntimeCall>,
        _encoded_len: usize,
        result: &DispatchResult,
    ) -> Result<(), TransactionValidityError> {
        Inner::post_dispatch(pre, info, post_info, len, result)
    }

    // The pool takes no bare call that its pallet has not vouched for, but an author can include any.
    fn bare_validate(
        call: &T::RuntimeCall,
        info: &DispatchInfo,
        encoded_len: usize,
    ) -> TransactionValidity {
        Inner::bare_validate(call, info, bare_length::<T>(call, info, encoded_len)?)
    }

    fn bare_validate_and_prepare(
        call: &T::RuntimeCall,
        info: &DispatchInfo,
        encoded_len: usize,
    ) -> Result<(), TransactionValidityError> {
        Inner::bare_validate_and_prepare(call, info, bare_length::<T>(call, info, encoded_len)?)
    }

    fn bare_post_dispatch(
        info: &DispatchInfo,
        post_info: &mut PostDispatchInfoOf<T::RuntimeCall>,
        len: usize,
        result: &DispatchResult,
    ) -> Result<(), TransactionValidityError> {
        Inner::bare_post_dispatch(info, post_info, len, result)
    }
}

/// A mandatory inherent is exempt: a chain would stop if it were rejected, as for a relay chain's many messages.
/// A call that only wraps one fails, which makes its block invalid.
fn bare_length<T: Config>(
    call: &T::RuntimeCall,
    info: &DispatchInfo,
    encoded_len: usize,
) -> Result<usize, InvalidTransaction> {
    if info.class == DispatchClass::Mandatory {
        return Ok(encoded_len);
    }
    Ok(Pallet::<T>::length_of(call, encoded_len.saturated_into())? as usize)
}
