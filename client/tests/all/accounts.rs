//! Making and naming accounts, which needs no node.

use assay_testing::Client;
use std::{fs, os::unix::fs::PermissionsExt};

const ALICE: &str = "5GrwvaEF5zXb26Fz9rcQpDWS57CtERHpNehXCPcNoHGKutQY";
const ALICE_IN_HEX: &str = "d43593c715fdd31c61141abd04a99fd6822c8558854ccde39a5684e7a56da27d";

#[test]
fn a_new_secret_goes_to_a_private_file_and_replaces_none() {
    let client = Client::offline();
    let made = client.json("account new secret");
    let file = client.folder().join("secret");
    let phrase = fs::read_to_string(&file).unwrap();
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(client.json("account address --signer-file secret"), made);

    client.failure("account new secret", 2, "FileExists");
    assert_eq!(fs::read_to_string(&file).unwrap(), phrase);
}

#[test]
fn without_a_file_the_phrase_is_printed() {
    let client = Client::offline();
    let [made, other] = [(); 2].map(|()| client.json("account new"));
    assert_ne!(made.text("address"), other.text("address"));
    client.write_secret("secret", made.text("phrase"));
    assert_eq!(
        client.json("account address --signer-file secret").text("address"),
        made.text("address")
    );
}

#[test]
fn an_account_is_read_in_any_spelling_but_not_with_a_typo() {
    let client = Client::offline();
    let on_polkadot = "15oF4uVJwmo4TdGW7VfQxNLavjCXviqxT9S1MgbjMNHr6Sp5";
    for account in [ALICE, on_polkadot, ALICE_IN_HEX, &format!("0x{ALICE_IN_HEX}"), "//Alice"] {
        let named = client.json(&format!("account address {account}"));
        assert_eq!([named.text("address"), named.text("account")], [ALICE, ALICE_IN_HEX]);
    }
    for typo in
        [&ALICE.replace("Grw", "Grv"), &ALICE[1..], &ALICE_IN_HEX[2..], &ALICE.repeat(9), "Bob"]
    {
        client.failure(&format!("account address {typo}"), 2, "Usage");
    }
}

#[test]
fn the_default_signers_address_is_not_shown_as_ones_own() {
    let client = Client::offline();
    client.failure("account address", 2, "Usage");
    assert_eq!(client.json("account address --signer //Alice").text("address"), ALICE);
}

#[test]
fn a_signers_file_that_others_can_read_is_refused() {
    let client = Client::offline();
    client.json("account new secret");
    for mode in [0o640, 0o604, 0o620] {
        let permissions = fs::Permissions::from_mode(mode);
        fs::set_permissions(client.folder().join("secret"), permissions).unwrap();
        let message = client.message("account address --signer-file secret", 2, "ExposedSecret");
        assert!(message.contains("chmod 600"), "{message}");
    }
}
