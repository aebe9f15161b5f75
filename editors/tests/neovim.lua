-- Drives `glisk lsp` through Neovim's own client. The buffer is a.frag, from neovim.test.ts.

local function expect(wanted, found)
  assert(vim.deep_equal(wanted, found), ("wanted %s, found %s"):format(vim.inspect(wanted), vim.inspect(found)))
end

local function wait(what, condition)
  assert(vim.wait(20000, condition, 5), "gave up waiting for " .. what)
end

local function line(number)
  return vim.fn.getline(number)
end

local function go_to(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search("\\V" .. text) > 0, text)
end

local function ask(method)
  local client = vim.lsp.get_clients({ name = "glisk" })[1]
  return client:request_sync("textDocument/" .. method, vim.lsp.util.make_position_params(0, "utf-16"), 20000).result
end

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

vim.cmd.edit("a.frag")
wait("the error", function() return #errors() == 1 end)
expect("tnt", line(5):sub(errors()[1].col + 1, errors()[1].end_col))

go_to("tnt")
vim.lsp.buf.code_action({ apply = true })
wait("the fix", function() return #errors() == 0 end)
expect("void main() { /* 色😀 */ color = vec4(tint * twice(0.5), 1.0); }", line(5))

go_to("twice(")
assert(ask("hover").contents.value:find("float twice(float x)", 1, true))

go_to("tint *")
vim.lsp.buf.rename("paint")
wait("the rename", function() return line(3) == "uniform vec3 paint;" end)
expect("void main() { /* 色😀 */ color = vec4(paint * twice(0.5), 1.0); }", line(5))

vim.fn.append(5, "float f() { return max(paint. ")
vim.fn.cursor(6, #line(6))
expect(true, vim.iter(ask("completion")):any(function(item) return item.label == "rgb" end))
assert(ask("signatureHelp").signatures[1].label:find("max(", 1, true))

go_to("twice(")
vim.lsp.buf.definition()
wait("the jump", function() return vim.fn.expand("%:t") == "twice.glsl" end)
io.write("all is well")
