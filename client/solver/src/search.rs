//! Runs a pass on all threads: builds layer after layer, and then traces trees down through their logs.
//!
//! Each thread reads a range of buckets and writes piles of its own. A bucket is the threads' piles in
//! order, so a row's slot depends neither on timing nor on the number of threads.

use crate::{
    layer::Pile,
    log::Log,
    shape::{Position, Shape, position},
    trees::Trees,
    worker::{Context, Share, Worker},
};
use std::{io, iter, sync::Mutex, thread};

/// A layer: for each thread that wrote it, a pile for each bucket.
type Layer<'a> = Vec<Vec<Pile<'a>>>;

/// For each thread that wrote a layer, its log and the position of its first row in each bucket.
type Logs<'a> = Vec<(Log<'a>, Vec<Position>)>;

/// A pass over one input.
pub struct Search<'p, 'a> {
    pub shape: Shape,
    pub context: Context<'p, 'a>,
    pub workers: &'p mut [Worker],
}

impl<'a> Search<'_, 'a> {
    /// Takes `trees` further down. The first pass is given none, and finds them.
    pub fn run(mut self, trees: Option<Trees>) -> io::Result<Trees> {
        let pass = self.context.pass;
        let mut rows = Layer::new();
        let mut logs = Vec::new();
        for layer in 0..=pass.top {
            logs.push(self.build(layer, &mut rows)?);
        }

        let mut trees = trees.unwrap_or_else(|| self.find_roots(rows));
        for layer in (pass.first_logged..=pass.top).rev() {
            if !trees.is_empty() {
                self.trace(layer, &logs[layer as usize], &mut trees)?;
            }
        }
        Ok(trees)
    }

    /// Replaces `rows` by the next layer.
    fn build(&mut self, layer: u32, rows: &mut Layer<'a>) -> io::Result<Logs<'a>> {
        let context = self.context;
        let shares = self.shares(rows);
        let parts =
            in_parallel(self.workers, shares, |worker, share| worker.build(context, layer, share));

        rows.clear();
        let mut logs = Logs::new();
        let mut firsts: Vec<_> =
            (0..self.shape.buckets()).map(|bucket| position(bucket, 0)).collect();
        for part in parts {
            let part = part?;
            logs.push((part.log, firsts.clone()));
            for (first, pile) in firsts.iter_mut().zip(&part.piles) {
                *first += pile.rows as u32;
            }
            rows.push(part.piles);
        }
        Ok(logs)
    }

    fn find_roots(&mut self, mut rows: Layer<'a>) -> Trees {
        let context = self.context;
        let shares = self.shares(&mut rows);
        let roots =
            in_parallel(self.workers, shares, |worker, share| worker.find_roots(context, share));
        Trees::from_roots(roots.into_iter().flatten())
    }

    fn trace(&mut self, layer: u32, logs: &Logs<'a>, trees: &mut Trees) -> io::Result<()> {
        let wanted = trees.sorted_nodes();
        let found = in_parallel(self.workers, logs, |worker, (log, firsts)| {
            worker.trace(log, &wanted, firsts)
        });
        let mut origins = Vec::with_capacity(wanted.len());
        for found in found {
            origins.extend(found?);
        }
        trees.descend(layer, origins);
        Ok(())
    }

    fn shares<'s>(&self, rows: &'s mut Layer<'a>) -> Vec<Share<'s, 'a>> {
        let mut unread: Vec<_> = rows.iter_mut().map(Vec::as_mut_slice).collect();
        let start = |thread| self.shape.buckets() * thread / self.workers.len();
        let share = |thread| {
            let buckets = start(thread)..start(thread + 1);
            let piles = unread.iter_mut().filter_map(|all| all.split_off_mut(..buckets.len()));
            Share { piles: piles.collect(), buckets }
        };
        (0..self.workers.len()).map(share).collect()
    }
}

/// Has each worker do one task on a thread of its own, as far as threads can be had. Returns the results in order.
fn in_parallel<T: Send, R: Send>(
    workers: &mut [Worker],
    tasks: impl IntoIterator<Item = T, IntoIter: Send>,
    work: impl Fn(&mut Worker, T) -> R + Sync,
) -> Vec<R> {
    let count = workers.len();
    let mut results: Vec<_> = workers.iter().map(|_| None).collect();
    let queue = Mutex::new(workers.iter_mut().zip(tasks).zip(&mut results));
    let next = || queue.lock().ok()?.next();
    let serve = || {
        for ((worker, task), result) in iter::from_fn(next) {
            *result = Some(work(worker, task));
        }
    };
    thread::scope(|scope| {
        (1..count).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, serve)));
        serve();
    });
    drop(queue);
    results.into_iter().flatten().collect()
}
