vim.lsp.config("glisk", { cmd = { "glisk", "lsp" }, filetypes = { "glsl" }, root_markers = { "glisk.toml", ".git" } })
vim.lsp.enable("glisk")
