-- A neovim plugin. Space ticks the task under the cursor, and :Left counts the others in a window.

vim.o.laststatus = 0
vim.o.ruler = false
vim.o.swapfile = false
vim.o.mouse = 'a'

vim.keymap.set('n', '<Space>', function()
  vim.api.nvim_set_current_line((vim.api.nvim_get_current_line():gsub('%[ %]', '[x]')))
end)

vim.api.nvim_create_user_command('Left', function()
  local lines = vim.api.nvim_buf_get_lines(0, 0, -1, true)
  local left = vim.tbl_filter(function(line) return line:find('[ ]', 1, true) end, lines)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, { #left .. ' tasks left' })
  vim.api.nvim_open_win(buffer, true, { relative = 'editor', row = 5, col = 20, width = 16, height = 1, border = 'single' })
  vim.keymap.set('n', '<Esc>', '<Cmd>close<CR>', { buffer = buffer })
end, {})
