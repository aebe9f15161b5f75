//! `glisk dap`

use glisk::{Error, Result};

use crate::cli::{Status, dap};

pub fn run() -> Result<Status> {
    let served = dap::serve(std::io::stdin().lock(), std::io::stdout().lock());
    served.map_err(|error| Error::Invalid(format!("the connection to the editor failed: {error}")))?;
    Ok(Status::Success)
}
