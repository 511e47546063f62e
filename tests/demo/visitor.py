"""Uses the demo's page in headless Chromium, as a visitor on a phone would."""

from contextlib import asynccontextmanager

from playwright.async_api import async_playwright, expect

PHONE = {"width": 390, "height": 844}
ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
HANG_MILLISECONDS = 120_000  # this limit is only there to stop a hang

expect.set_options(timeout=HANG_MILLISECONDS)


class Visitor:
    """The page in a browser. `requests` holds the address of every request that it has made."""

    def __init__(self, page):
        self.page = page
        self.messages = page.locator(".channel-message")
        self.requests = []
        page.on("request", lambda request: self.requests.append(request.url))

    @property
    def last_board(self):
        """The newest message that has buttons."""
        return self.messages.filter(has=self.page.locator(".component-button")).last

    async def settle(self):
        """Wait until the page has no action under way, and has loaded its pictures."""
        await self.page.wait_for_function("() => window.simcordPreview?.ready")

    async def switch_to(self, name):
        """View the channel as this member."""
        (member_id,) = await self.page.locator("#viewer-picker").select_option(label=name)
        await self.page.wait_for_function("id => simcordPreview.viewerId === id", arg=member_id)
        await self.settle()

    async def press(self, name):
        """Press the last board's button that shows this square's name, or has this label."""
        await self.settle()
        is_square = len(name) == 2
        label = f"ttt_{name.lower()}" if is_square else name
        await self._act(self.last_board.get_by_role("button", name=label, exact=True).click())

    async def type_line(self, text):
        """Type a line into the channel, and press Enter."""
        await self.settle()
        box = self.page.get_by_role("textbox", name="Message", exact=True)
        await box.press_sequentially(text)
        await box.press("Enter")

    async def use_menu(self, name, **choices):
        """Pick a command from the menu that `/` opens, choose its options there, and send it."""
        await self.settle()
        menu = self.page.locator(".command-popup")
        await self.page.get_by_role("textbox", name="Message", exact=True).fill(f"/{name}")
        await menu.get_by_text(f"/{name}", exact=True).click()
        for option, choice in choices.items():
            await self.page.locator(".command-ghost").click()
            await menu.get_by_text(option, exact=True).click()
            await menu.get_by_text(choice, exact=True).first.click()
        await self._act(self.page.get_by_role("button", name="Send", exact=True).click())

    async def _act(self, click):
        """Await a click, and then the page's showing what the bot made of it."""
        revision = await self.page.evaluate("simcordPreview.publishedRevision")
        await click
        await self.page.wait_for_function(
            "old => simcordPreview.publishedRevision > old", arg=revision
        )
        await self.settle()


@asynccontextmanager
async def visit(chromium, url):
    """Open an address in the browser whose path is `chromium`, and yield its Visitor."""
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=[ONLY_LOOPBACK])
        page = await browser.new_page(viewport=PHONE)
        page.set_default_timeout(HANG_MILLISECONDS)
        visitor = Visitor(page)
        await page.goto(url)
        await visitor.settle()
        yield visitor
        await browser.close()
