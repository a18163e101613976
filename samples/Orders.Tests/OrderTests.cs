using Xamine.Testing;
using Xunit;
using static Xamine.Testing.Assertions;

namespace Orders.Tests;

public class OrderTests
{
    // The samples have one wrong binding on purpose.
    private static readonly LaunchOptions Options =
        new() { KnownProblems = ["binding.path TextBlock #total Text=Totl"] };

    [Theory]
    [InlineData("../Orders.Avalonia")]
    [InlineData("../Orders.Wpf")]
    public async Task DeletingAsksFirst(string project)
    {
        await using var app = await XamineApp.LaunchAsync(project, Options);
        var dialog = app.InWindow("Confirm");

        await app.Locator("#orders ListBoxItem").Nth(1).ClickAsync();
        await app.Locator("#delete").ClickAsync();
        await Expect(dialog).ToBeOpenAsync();
        await dialog.Locator("text=Yes").ClickAsync();

        await Expect(dialog).ToBeClosedAsync();
        await Expect(app.Locator("#message")).ToContainTextAsync("Deleted order 1002");
        await Expect(app.Locator("#orders")).ToHaveItemCountAsync(9999);
    }

    [Fact]
    public async Task OnlyAnEditedOrderCanBeSaved()
    {
        await using var app = await XamineApp.LaunchAsync("../Orders.Avalonia", Options);
        var save = app.Locator("#save");

        await Expect(save).Not.ToBeEnabledAsync();
        var refusal = await Assert.ThrowsAsync<XamineException>(
            () => save.ClickAsync(new() { Timeout = TimeSpan.Zero }));
        Assert.Equal("ELEMENT_DISABLED", refusal.Code);

        var report = await app.Locator("#express").ToggleAsync(new() { To = ToggleTo.On });
        Assert.Contains(report.Changes, change => change.Element.Name == "save");
        var found = await save.FindAsync(new() { Properties = ["IsEffectivelyEnabled"] });
        Assert.Equal("True", Assert.Single(found.Items).Properties[0].Value);
    }
}
