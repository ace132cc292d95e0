//! The checker as a WebAssembly module, for the static book. `.ci/build-checker` builds it.
//!
//! The page writes a request where [`reserve`] says, calls [`mark`], and reads that many bytes
//! from where `reserve` says then.

#![no_main]
#![expect(dead_code, reason = "the command uses the rest of these modules")]

mod derivation;
// Not through the library, whose plotters would bring a browser's whole interface with it.
#[path = "../src/exercise/sections.rs"]
mod sections;
mod typesetter;
mod verify;

use std::cell::RefCell;

use derivation::sheet::Marker;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
    static MARKER: RefCell<Marker> = RefCell::default();
}

#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
extern "C" fn mark() -> usize {
    reply(|request| MARKER.with_borrow_mut(|marker| derivation::page::mark(request, marker)))
}

#[unsafe(no_mangle)]
extern "C" fn outcomes() -> usize {
    reply(derivation::page::outcomes)
}

fn reply(to: impl FnOnce(&str) -> String) -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        *buffer = to(&String::from_utf8_lossy(buffer)).into_bytes();
        buffer.len()
    })
}
