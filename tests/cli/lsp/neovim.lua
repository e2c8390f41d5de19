-- Uses Neovim's own commands as a person would, and prints where each one leads.
vim.opt.runtimepath:prepend(arg[1])
vim.cmd('filetype on')
vim.o.swapfile = false
vim.lsp.config('fathom', {
  capabilities = { general = { positionEncodings = { arg[2] } } },
  -- Otherwise an edit may still be unsent when another buffer asks.
  flags = { debounce_text_changes = 0 },
})
vim.lsp.enable('fathom')

local function wait_for(what, condition)
  assert(vim.wait(120000, condition, 10), 'waited in vain for ' .. what)
end

local function open(path)
  vim.cmd('drop ' .. path)
  wait_for('the server', function()
    return #vim.lsp.get_clients({ bufnr = 0 }) > 0
  end)
end

local function move_to(path, pattern)
  open(path)
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
  assert(vim.fn.search(pattern, 'c') > 0, pattern)
end

local function say(what, buffer, line, column)
  local text = vim.fn.bufload(buffer) and vim.fn.getbufline(buffer, line)[1]
  local name = vim.fn.fnamemodify(vim.fn.bufname(buffer), ':.')
  io.write(('%s %s:%d %s\n'):format(what, name, line, text:sub(column):match('^[%w_]*')))
end

local function jump()
  local before = vim.fn.getcurpos()
  vim.lsp.buf.definition()
  wait_for('a jump', function()
    return not vim.deep_equal(before, vim.fn.getcurpos())
  end)
  say('definition', vim.fn.bufnr(), vim.fn.line('.'), vim.fn.col('.'))
end

local function list(command)
  vim.fn.setqflist({}, 'r')
  vim.lsp.buf[command]()
  wait_for(command, function()
    return #vim.fn.getqflist() > 0
  end)
  vim.cmd('cclose')
  for _, item in ipairs(vim.fn.getqflist()) do
    if command == 'references' then
      say(command, item.bufnr, item.lnum, item.col)
    else
      -- Neovim does not turn the characters of a call's position into bytes.
      io.write(('%s %s:%d\n'):format(command, item.text, item.lnum))
    end
  end
end

move_to('main.c', 'area(2')
io.write(vim.lsp.get_clients()[1].offset_encoding, '\n')
jump()
list('references')
list('incoming_calls')

open('main.c')
vim.fn.append(1, {
  '/* größer 😀 */ static int twice(int n) { return /* 面积 */ area(n, 2); }',
  'int more(void) { return sizeof "é😀" + twice(1); }',
})
move_to('main.c', 'twice(1')
jump()
list('outgoing_calls')
-- An edit in the middle of a line reaches the server as a range.
move_to('main.c', '面积')
vim.cmd('normal! a😀é')
move_to('shapes.c', 'area')
list('references')
move_to('shapes.c', 'area')
list('incoming_calls')
