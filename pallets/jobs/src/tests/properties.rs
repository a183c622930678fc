use super::mock::*;
use crate::*;
use fastrand::Rng;
use std::collections::BTreeSet;

/// The last two start without an account.
const ACCOUNTS: [u64; 5] = [CREATOR, ALICE, BOB, 8, 9];

/// What the events say of one account's funds.
#[derive(Clone, Copy, Default)]
struct Books {
    offered: u64,
    paid: u64,
    returned: u64,
    deposits: u64,
    earned: u64,
    open_jobs: u64,
}

fn random_call(rng: &mut Rng, who: u64) -> Call<Test> {
    let id = NextId::<Test>::get().saturating_sub(rng.u64(..6));
    match rng.u8(..10) {
        0 => {
            let scheme =
                if rng.bool() { randomx(KEY) } else { Scheme::Equihash { params: PARAMS } };
            let (difficulty, reward, budget) = (rng.u64(..4), rng.u64(..40), rng.u64(..300));
            let terms = Terms { scheme, difficulty, reward, budget, max_workers: rng.u32(..6) };
            Call::create { terms, blocks: rng.u64(..20) }
        }
        1..=5 if Mining::job(id).is_some() => {
            let finder = if rng.u8(..6) == 0 { rng.choice(ACCOUNTS).unwrap() } else { who };
            submit(id, &mine(id, finder, rng.usize(..=8)))
        }
        6 | 7 => Call::close { id },
        _ => Call::clear { id, max_items: rng.u32(..3) },
    }
}

fn note_events(books: &mut [Books; 10], creators: &mut Vec<usize>, seen: &mut BTreeSet<u8>) {
    for event in System::read_events_for_pallet::<Event<Test>>() {
        seen.insert(codec::Encode::encode(&event)[0]);
        match event {
            Event::Created { creator, terms, deposit, .. } => {
                creators.push(creator as usize);
                books[creator as usize].offered += terms.budget;
                books[creator as usize].deposits += deposit;
                books[creator as usize].open_jobs += 1;
            }
            Event::SharesAccepted { id, worker, paid, .. } => {
                books[creators[id as usize]].paid += paid;
                books[worker as usize].earned += paid;
            }
            Event::Closed { id, returned, .. } => {
                books[creators[id as usize]].returned += returned;
                books[creators[id as usize]].open_jobs -= 1;
            }
            Event::Cleared { id, refunded } => books[creators[id as usize]].deposits -= refunded,
            _ => unreachable!(),
        }
    }
    System::reset_events();
}

#[test]
fn held_paid_and_returned_funds_always_add_up() {
    let mut seen = BTreeSet::new();
    for seed in 0..12 {
        on_chain(|| {
            let (mut rng, mut books, mut creators) =
                (Rng::with_seed(seed), [Books::default(); 10], Vec::new());
            for _ in 0..300 {
                let who = rng.choice(ACCOUNTS).unwrap();
                let _ = run(who, random_call(&mut rng, who));
                pass(rng.u64(..2));
                note_events(&mut books, &mut creators, &mut seen);

                assert_eq!(Mining::check_state(), Ok(()), "seed {seed}");
                assert_eq!(pallet_balances::TotalIssuance::<Test>::get(), 3 * FUNDS, "seed {seed}");
                for who in ACCOUNTS {
                    let Books { offered, paid, returned, deposits, earned, open_jobs } =
                        books[who as usize];
                    let at_start = if who <= BOB { FUNDS } else { 0 };
                    assert_eq!(held(who), [offered - paid - returned, deposits], "seed {seed}");
                    let free = at_start + earned + returned
                        - offered
                        - deposits
                        - open_jobs * MINIMUM_BALANCE;
                    assert_eq!(Balances::free_balance(who), free, "seed {seed}");
                }
            }

            // Whatever happened, nothing is stuck.
            for (id, creator) in (0..).zip(creators) {
                pass(101);
                let _ = run(ALICE, Call::close { id });
                pass(11);
                while Mining::job(id).is_some() {
                    assert_ok!(run(creator as u64, Call::clear { id, max_items: 1 }));
                }
            }
            assert_eq!(
                ACCOUNTS.map(Balances::free_balance).iter().sum::<u64>(),
                3 * FUNDS,
                "seed {seed}"
            );
            assert_eq!(pallet_randomx::Keys::<Test>::get()[0].users, 0);
        });
    }
    assert_eq!(seen.len(), 4, "every event was reached");
}
