-- Put this file into ~/.config/nvim/lsp, and add to init.lua: vim.lsp.enable('fathom')
---@type vim.lsp.Config
return {
  cmd = { 'fathom', 'lsp' },
  filetypes = { 'c', 'cpp', 'go', 'java', 'javascript', 'python', 'rust', 'typescript' },
  root_markers = { '.git', '.hg', '.svn', 'fathom.toml' },
}
