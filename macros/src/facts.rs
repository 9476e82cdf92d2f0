//! What `stipula`'s build script found out, as its macro passes it on.

use proc_macro2::{Group, Ident, TokenStream};
use quote::{ToTokens, quote};
use std::path::{Path, PathBuf};
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{LitStr, Token};

pub struct Facts {
    /// The path of the `stipula` crate.
    pub stipula: TokenStream,
    /// The build script's `OUT_DIR`, in which rustc looks for libraries.
    pub libraries: PathBuf,
    pub target: String,
    pub host: String,
    pub pointer_bits: u32,
    /// `stipula` itself was built to unwind.
    pub unwinds: bool,
    written: TokenStream,
}

impl Parse for Facts {
    fn parse(stream: ParseStream) -> syn::Result<Facts> {
        let (stipula, list, panic) = (stream.parse::<Group>()?, stream.parse::<Group>()?, stream.parse::<Ident>()?);
        let texts = Punctuated::<LitStr, Token![,]>::parse_terminated.parse2(list.stream())?;
        let texts: Vec<String> = texts.iter().map(LitStr::value).collect();
        let [libraries, target, host, bits] = texts.try_into().map_err(|_| stream.error("expected four facts"))?;
        Ok(Facts {
            stipula: stipula.stream(),
            libraries: libraries.into(),
            target,
            host,
            pointer_bits: bits.parse().map_err(|error| stream.error(error))?,
            unwinds: panic == "unwind",
            written: quote!(#stipula #list #panic),
        })
    }
}

impl ToTokens for Facts {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.written.to_tokens(tokens);
    }
}

impl Facts {
    /// As in `target/debug`, from `target/debug/build/stipula-HASH/out`.
    pub fn profile_folder(&self) -> &Path {
        self.libraries.ancestors().nth(3).unwrap_or(&self.libraries)
    }

    /// The default place of the proof cache, which all profiles share.
    pub fn cache_folder(&self) -> PathBuf {
        self.profile_folder().parent().unwrap_or(&self.libraries).join("stipula-cache")
    }
}
