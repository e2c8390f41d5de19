//! Sends a download in pieces, so that one read from the source is never held whole.

use std::io::{self, Read};

use axum::body::Body;
use fathom_engine::Download;

const PIECE_BYTES: u64 = 256 << 10;

/// Reads each piece as the client is ready for it, off the threads that serve connections.
pub(crate) fn body(download: Download) -> Body {
    Body::from_stream(futures_util::stream::try_unfold(download, |download| async {
        tokio::task::spawn_blocking(|| next_piece(download)).await?
    }))
}

fn next_piece(mut download: Download) -> io::Result<Option<(Vec<u8>, Download)>> {
    let mut piece = Vec::new();
    download.by_ref().take(PIECE_BYTES).read_to_end(&mut piece)?;
    Ok((!piece.is_empty()).then_some((piece, download)))
}
