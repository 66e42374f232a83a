//! The test of a crate that holds quick code to a model, so that the time is the checker's own.

use model_core::prelude::*;

#[model]
#[derive(Default)]
struct Wallet {
    balances: [u32; 2],
    pending: Vec<u32>,
}

#[model]
impl Wallet {
    #[action(account in 0..2, amount in 1..=3)]
    fn deposit(&mut self, account: usize, amount: u32) {
        require!(self.balances[account] + amount <= 12);
        self.balances[account] += amount;
    }

    #[action(account in 0..2, amount in 1..=3)]
    fn withdraw(&mut self, account: usize, amount: u32) -> Option<u32> {
        require!(self.pending.len() < 3);
        self.balances[account] = self.balances[account].checked_sub(amount)?;
        self.pending.push(amount);
        Some(self.balances[account])
    }

    #[action]
    fn pay_out(&mut self) -> Option<u32> {
        self.pending.pop()
    }

    #[invariant]
    fn is_within_limits(&self) -> bool {
        self.balances.iter().all(|&balance| balance <= 12)
    }
}

impl WalletDriver for Wallet {
    fn deposit(&mut self, account: usize, amount: u32) {
        Wallet::deposit(self, account, amount);
    }

    fn withdraw(&mut self, account: usize, amount: u32) -> Option<u32> {
        Wallet::withdraw(self, account, amount)
    }

    fn pay_out(&mut self) -> Option<u32> {
        Wallet::pay_out(self)
    }

    fn observe(&mut self, state: &mut Wallet) {
        state.clone_from(self);
    }
}

#[test]
fn check() {
    let check = || Conformance::new(Wallet::default()).no_saved_failures().max_steps(u64::MAX);
    let reports: Vec<_> = (0..10).map(|_| check().run(Wallet::clone)).collect();
    reports.iter().for_each(ConformanceReport::assert_holds);
    println!("counted {} {}", reports[0].states(), reports[0].transitions());
}
