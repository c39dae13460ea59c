-- Edits app.yaml as a user would, with the set-up that the manual gives, and prints what Neovim shows.
local manual = table.concat(vim.fn.readfile(arg[1]), '\n')
assert(loadstring(manual:match('```lua\n(.-)```')))()
vim.cmd('filetype on')
local status
vim.lsp.config('tosca', { on_exit = function(code) status = code end })

local function say(...)
  io.stdout:write(table.concat({ ... }, ' '), '\n')
end

local function await(what, holds)
  assert(vim.wait(30000, function() return holds() or status end, 10) and holds(), 'waited in vain for ' .. what)
end

local function press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), 'mtx', false)
end

local function sayProblems(buffer, count)
  await(count .. ' problems', function() return #vim.diagnostic.get(buffer) == count end)
  say('problems:', count)
  for _, problem in ipairs(vim.diagnostic.get(buffer)) do
    local marked = vim.api.nvim_buf_get_text(buffer, problem.lnum, problem.col, problem.end_lnum, problem.end_col, {})
    say(' ', problem.code, 'at', marked[1])
  end
end

vim.cmd.edit('app.yaml')
local app = vim.api.nvim_get_current_buf()
sayProblems(app, 1)
local client = vim.lsp.get_clients({ name = 'tosca' })[1]

vim.fn.search('Shopp')
press('ciwShop<Esc>')
sayProblems(app, 0)

press('K')
await('a hover', function() return #vim.api.nvim_list_wins() == 2 end)
local popup = vim.api.nvim_list_wins()[2]
say('hover:', table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(popup), 0, 3, true), '|'))
vim.api.nvim_win_close(popup, true)

press('<C-]>')
say('definition:', vim.fn.expand('%:t'), vim.fn.line('.'), vim.fn.expand('<cword>'))
press('ciwStore<Esc>')
sayProblems(app, 1)
press('ciwShop<Esc>')
sayProblems(app, 0)

vim.cmd.buffer(app)
press('Gob: {description: 🛒, type: Shop, properties: { po <Esc>')
local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
local item = client:request_sync('textDocument/completion', params, 30000).result.items[1]
vim.lsp.util.apply_text_edits({ item.textEdit }, app, client.offset_encoding)
say('completed:', '[' .. vim.api.nvim_get_current_line() .. ']')

client:stop()
await('the exit', function() return status ~= nil end)
say('exit status:', status)
