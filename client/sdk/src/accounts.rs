//! What accounts have, and moving it.

use crate::{
    error::{Refusal, Result},
    generated::{
        AccountId, Balance,
        runtime::{self, balances::Error as BalanceError},
    },
    mortality::Mortality,
    outcome::Outcome,
    sender::Sender,
    state::State,
};

/// What an account has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Funds {
    /// What it can pay with. [`State::minimum_balance`] of that must stay while anything is held.
    pub free: Balance,
    /// Its deposits.
    pub held: Balance,
    /// How many of its transactions are in blocks.
    pub nonce: u32,
}

impl State {
    /// What `account` has.
    pub async fn funds(&self, account: AccountId) -> Result<Funds> {
        let info = self.storage(runtime::storage().system().account(), (account,)).await?;
        let funds =
            info.map(|it| Funds { free: it.data.free, held: it.data.reserved, nonce: it.nonce });
        Ok(funds.unwrap_or_default())
    }

    /// The least that an account must have to exist.
    pub fn minimum_balance(&self) -> Result<Balance> {
        self.constant(runtime::constants().balances().existential_deposit())
    }
}

impl Sender {
    /// Sends `amount` to `recipient`, and keeps the signer's account alive. What would fail costs no fee.
    pub async fn transfer(&mut self, recipient: AccountId, amount: Balance) -> Result<Outcome> {
        let call = runtime::tx().balances().transfer_keep_alive(recipient.into(), amount);
        let state = self.chain.best().await?;
        let minimum = state.minimum_balance()?;
        let theirs = state.funds(recipient).await?.free;
        let own = state.funds(self.account()).await?.free;
        let spare = own.saturating_sub(minimum).saturating_sub(self.quote(&call).await?.fee);
        let show = |amount| self.chain.show(amount);

        if amount > spare {
            let message = format!(
                "the signer can send at most {}, after the fee and the minimum balance",
                show(spare)
            );
            return Err(Refusal::by_balances(BalanceError::InsufficientBalance, message).into());
        }
        if theirs.saturating_add(amount) < minimum {
            let message = format!(
                "a new account needs at least {}, and this is {}",
                show(minimum),
                show(amount)
            );
            return Err(Refusal::by_balances(BalanceError::ExistentialDeposit, message).into());
        }
        self.submit(&call).await
    }

    /// Sends `recipient` all that the signer can spend but the minimum balance, which keeps its account.
    pub async fn transfer_all(&mut self, recipient: AccountId) -> Result<Outcome> {
        let keep_alive = true;
        self.submit(&runtime::tx().balances().transfer_all(recipient.into(), keep_alive)).await
    }

    /// Sends `recipient` the minimum balance too. That ends the signer's account, unless it holds a deposit.
    ///
    /// An account that ends loses its nonce. If it is funded again, anyone can replay its transactions until
    /// they expire. This one expires within a few blocks, and earlier ones within 1,024.
    pub async fn close_account(&mut self, recipient: AccountId) -> Result<Outcome> {
        let keep_alive = false;
        let call = runtime::tx().balances().transfer_all(recipient.into(), keep_alive);
        self.submit_with(&call, Mortality::Brief).await
    }
}
