//! A node in memory, which answers each transaction as a test has told it to.

#![allow(dead_code, reason = "each test program takes what it needs")]

use assay_sdk::{
    Endpoint, Weight,
    runtime::{
        self,
        runtime_types::{
            frame_support::dispatch::{DispatchClass, Pays},
            frame_system::{DispatchEventInfo, EventRecord, Phase},
            sp_runtime::ModuleError,
        },
    },
    subxt::{
        Metadata,
        ext::scale_encode::EncodeAsType,
        rpcs::{
            self, RpcClient, UserError,
            client::{RawRpcFuture, RawRpcSubscription, RawValue, RpcClientT},
            methods::legacy::Bytes,
        },
        utils::H256,
    },
};
use codec::{Decode, Encode};
use frame_metadata::{RuntimeMetadata, RuntimeMetadataPrefixed, v15::RuntimeMetadataV15};
use futures::StreamExt;
use serde_json::{Value, json, value::to_raw_value};
use std::{
    collections::{HashMap, VecDeque},
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

pub const FEE: u128 = 7;

/// What becomes of one transaction.
pub enum Fate {
    /// It reaches a block, and has these events.
    Succeeds(Vec<runtime::Event>),
    /// It reaches a block, and a pallet rejects it.
    Fails(runtime::Error),
    /// The pool answers with this number and these words.
    IsRejected(i32, &'static str),
    /// The pool takes it, and then gives it this status.
    Ends(&'static str),
    /// The pool takes it, and the node goes away for so many requests.
    IsCutOff(u32),
    /// It has these events in a block off the best chain, and then meets the other fate.
    IsFirstOnAFork(Vec<runtime::Event>, Box<Fate>),
}

type Step = Box<dyn FnOnce(&mut Chain) -> Fate + Send>;

pub struct Chain {
    metadata: RuntimeMetadataV15,
    /// The encoded answer to each runtime API.
    answers: HashMap<&'static str, Vec<u8>>,
    script: VecDeque<Step>,
    /// Every transaction that was offered.
    pub offered: Vec<Vec<u8>>,
    /// The transaction and the encoded events of each block that is not empty.
    blocks: HashMap<H256, (Vec<u8>, Vec<u8>)>,
    pub height: u64,
    pub requests_to_refuse: u32,
}

#[derive(Clone)]
pub struct FakeNode(Arc<Mutex<Chain>>);

impl FakeNode {
    pub fn new() -> Self {
        Self::with_runtime(|_| {})
    }

    /// A node whose runtime is Assay's after `change`.
    pub fn with_runtime(change: impl FnOnce(&mut RuntimeMetadataV15)) -> Self {
        let file = include_bytes!("../../metadata.scale");
        let RuntimeMetadata::V15(mut metadata) =
            RuntimeMetadataPrefixed::decode(&mut &file[..]).unwrap().1
        else {
            panic!("the metadata is of another version");
        };
        change(&mut metadata);
        let encoded = RuntimeMetadataPrefixed::from(metadata.clone()).encode();
        let no_apis = Vec::<u8>::new();
        let weight = Weight { ref_time: 1, proof_size: 0 };
        let answers = HashMap::from([
            ("Core_version", ("assay", "assay", 1_u32, 1_u32, 1_u32, no_apis, 1_u32).encode()),
            ("Metadata_metadata_versions", vec![15_u32].encode()),
            ("Metadata_metadata_at_version", Some(encoded).encode()),
            ("AccountNonceApi_account_nonce", 0_u32.encode()),
            ("TransactionPaymentApi_query_info", (weight, 0_u8, FEE).encode()),
        ]);
        Self(Arc::new(Mutex::new(Chain {
            metadata,
            answers,
            script: VecDeque::new(),
            offered: Vec::new(),
            blocks: HashMap::new(),
            height: 0,
            requests_to_refuse: 0,
        })))
    }

    pub fn endpoint(&self) -> Endpoint {
        Endpoint::over(RpcClient::new(self.clone())).with_timeout(Duration::from_secs(30))
    }

    pub fn chain(&self) -> MutexGuard<'_, Chain> {
        self.0.lock().unwrap()
    }

    /// Has `step` deal with the next transaction that has none yet.
    pub fn then(&self, step: impl FnOnce(&mut Chain) -> Fate + Send + 'static) -> &Self {
        self.chain().script.push_back(Box::new(step));
        self
    }
}

impl Chain {
    pub fn answer(&mut self, api: &'static str, answer: impl Encode) {
        self.answers.insert(api, answer.encode());
    }

    /// Has the last transaction succeed, as if by way of another node.
    pub fn include_unannounced(&mut self) {
        self.statuses_for(Fate::Succeeds(Vec::new())).unwrap();
    }

    fn request(&mut self, method: &str, params: &Value) -> Value {
        let best = self.height;
        let hash = |hash: &Value| serde_json::from_value::<H256>(hash.clone()).unwrap();
        let block = |it: &Value| self.blocks.get(&hash(it)).cloned().unwrap_or_default();
        let header = |it: &Value| {
            json!({
                "number": format!("{:#x}", hash(it).0[0]),
                "parentHash": H256::zero(),
                "stateRoot": H256::zero(),
                "extrinsicsRoot": H256::zero(),
                "digest": {"logs": []},
            })
        };
        match method {
            "system_chainType" => json!("Development"),
            "system_properties" => json!({"tokenSymbol": "ASY", "tokenDecimals": 12}),
            "system_accountNextIndex" => json!(0),
            "chain_getBlockHash" => json!(hash_of(params[0].as_u64().unwrap_or(best))),
            "chain_getFinalizedHead" => json!(hash_of(best)),
            "chain_getHeader" => header(&params[0]),
            "chain_getBlock" => {
                let extrinsics = [Bytes(block(&params[0]).0)];
                json!({"block": {"header": header(&params[0]), "extrinsics": extrinsics}})
            }
            "state_call" => json!(Bytes(self.answers[params[0].as_str().unwrap()].clone())),
            // The only plain item that is read is the events, and the only map the accounts.
            "state_getStorage" if params[0].as_str().unwrap().len() == 66 => {
                json!(Bytes(block(&params[1]).1))
            }
            "state_getStorage" => json!(Bytes(([0_u32; 4], [u128::MAX, 0, 0, 0]).encode())),
            _ => panic!("the fake node has no {method}"),
        }
    }

    /// Returns the transaction's statuses.
    fn submit(&mut self, transaction: Vec<u8>) -> Result<Vec<Value>, rpcs::Error> {
        self.offered.push(transaction);
        let step = self.script.pop_front().expect("the test expects another transaction");
        let fate = step(self);
        Ok([vec![json!("ready")], self.statuses_for(fate)?].concat())
    }

    fn statuses_for(&mut self, fate: Fate) -> Result<Vec<Value>, rpcs::Error> {
        let next = hash_of(self.height + 1);
        let status = match fate {
            Fate::Succeeds(events) => self.include(next, Ok(events)),
            Fate::Fails(error) => self.include(next, Err(error)),
            Fate::IsRejected(code, words) => {
                let data = to_raw_value(words).ok();
                return Err(UserError { code, message: "Refused".into(), data }.into());
            }
            Fate::Ends(status) => return Ok(vec![json!(status)]),
            Fate::IsCutOff(requests) => {
                self.requests_to_refuse = requests;
                return Ok(Vec::new());
            }
            Fate::IsFirstOnAFork(events, fate) => {
                let mut sibling = next;
                sibling.0[31] ^= 1;
                let on_fork = self.include(sibling, Ok(events));
                return Ok([vec![on_fork], self.statuses_for(*fate)?].concat());
            }
        };
        self.height += 1;
        Ok(vec![status])
    }

    /// Puts the last transaction in the block of `hash`, and returns the status that says so.
    fn include(
        &mut self,
        hash: H256,
        result: Result<Vec<runtime::Event>, runtime::Error>,
    ) -> Value {
        use runtime::runtime_types::frame_system::pallet::Event::{
            ExtrinsicFailed, ExtrinsicSuccess,
        };
        let weight = Weight { ref_time: 5, proof_size: 0 };
        let dispatch_info =
            DispatchEventInfo { weight, class: DispatchClass::Normal, pays_fee: Pays::Yes };
        let (mut events, ending) = match result {
            Ok(events) => (events, ExtrinsicSuccess { dispatch_info }),
            Err(error) => {
                let dispatch_error = self.dispatch_error(&error);
                (Vec::new(), ExtrinsicFailed { dispatch_error, dispatch_info })
            }
        };
        let who = [0; 32].into();
        let paid = runtime::transaction_payment::Event::TransactionFeePaid {
            who,
            actual_fee: FEE,
            tip: 0,
        };
        events.extend([runtime::Event::TransactionPayment(paid), runtime::Event::System(ending)]);
        let transaction = self.offered.last().unwrap().clone();
        self.blocks.insert(hash, (transaction, self.encode_events(events)));
        json!({"inBlock": hash})
    }

    fn dispatch_error(&self, error: &runtime::Error) -> runtime::DispatchError {
        let type_id = self.metadata.outer_enums.error_enum_ty.id;
        let encoded = error.encode_as_type(type_id, &self.metadata.types).unwrap();
        let error = ModuleError { index: encoded[0], error: [encoded[1], 0, 0, 0] };
        runtime::DispatchError::Module(error)
    }

    fn encode_events(&self, events: Vec<runtime::Event>) -> Vec<u8> {
        let record = |event| EventRecord::<_, H256> {
            phase: Phase::ApplyExtrinsic(0),
            event,
            topics: Vec::new(),
        };
        let metadata = Metadata::from_v15(self.metadata.clone()).unwrap();
        let system = metadata.pallet_by_name("System").unwrap();
        let type_id = system.storage().unwrap().entry_by_name("Events").unwrap().value_ty();
        let records: Vec<_> = events.into_iter().map(record).collect();
        records.encode_as_type(type_id, metadata.types()).unwrap()
    }

    fn ensure_up(&mut self) -> Result<(), rpcs::Error> {
        let Some(left) = self.requests_to_refuse.checked_sub(1) else { return Ok(()) };
        self.requests_to_refuse = left;
        Err(rpcs::Error::Client("the node is away".into()))
    }
}

fn hash_of(number: u64) -> H256 {
    H256([number as u8; 32])
}

fn parse(params: Option<Box<RawValue>>) -> Value {
    params.map_or(Value::Null, |params| serde_json::from_str(params.get()).unwrap())
}

impl RpcClientT for FakeNode {
    fn request_raw<'a>(
        &'a self,
        method: &'a str,
        params: Option<Box<RawValue>>,
    ) -> RawRpcFuture<'a, Box<RawValue>> {
        Box::pin(async move {
            let mut chain = self.chain();
            chain.ensure_up()?;
            Ok(to_raw_value(&chain.request(method, &parse(params))).unwrap())
        })
    }

    fn subscribe_raw<'a>(
        &'a self,
        _method: &'a str,
        params: Option<Box<RawValue>>,
        _unsubscribe: &'a str,
    ) -> RawRpcFuture<'a, RawRpcSubscription> {
        Box::pin(async move {
            let transaction: Bytes = serde_json::from_value(parse(params)[0].take()).unwrap();
            let statuses = self.chain().submit(transaction.0)?;
            let stream = futures::stream::iter(statuses).map(|it| Ok(to_raw_value(&it).unwrap()));
            Ok(RawRpcSubscription { stream: stream.boxed(), id: None })
        })
    }
}
