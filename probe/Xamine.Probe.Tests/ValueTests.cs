using System.Security;
using Xamine.Probe.Values;

namespace Xamine.Probe.Tests;

public class ValueTests
{
    [Theory]
    [InlineData("DbPassword", typeof(string), true)]
    [InlineData("Settings.API_KEY.Length", typeof(int), true)]
    [InlineData("Anything", typeof(SecureString), true)]
    [InlineData("ShowPassword", typeof(bool?), false)]
    [InlineData("ResetPasswordCommand", typeof(System.Windows.Input.ICommand), false)]
    [InlineData("CancellationToken", typeof(string), false)]
    public void SecretsAreKnownByNameAndType(string name, Type type, bool isSecret) =>
        Assert.Equal(isSecret, new Secrets().IsSecret(name, type));

    [Fact]
    public void ASecretsGetterDoesNotRun()
    {
        var reads = 0;
        var fact = new PropertyReading(new Secrets(), ValueText.Describe, [])
            .Read("Password", typeof(string), () => ++reads, null, false);
        Assert.Equal((true, 0), (fact.Redacted, reads));
    }

    [Fact]
    public void ATypedSecretIsScrubbedFromAnyMessage() =>
        Property.Holds(Gen.Select(Gen.String[Gen.Char['a', 'c'], 4, 8], Property.AnyText), pair =>
        {
            var (secret, around) = pair;
            var secrets = new Secrets();
            secrets.Remember(secret);
            Assert.DoesNotContain(secret, secrets.Scrub(around + secret + around), StringComparison.Ordinal);
        });

    [Fact]
    public void ACutNeverSplitsASurrogatePair() => Property.Holds(
        Gen.Select(Property.Joined("a", "😀"), Gen.Int[1, 12], ValueText.Cut),
        cut => Assert.DoesNotContain(System.Text.Rune.ReplacementChar, cut.EnumerateRunes()));

    [Theory]
    [InlineData("_File", "File")]
    [InlineData("a__b_c", "a_bc")]
    [InlineData("end_", "end_")]
    public void AccessKeyMarksAreRemoved(string written, string drawn) =>
        Assert.Equal(drawn, ValueText.WithoutAccessKey(written));

    [Fact]
    public void AnyPathGivesACell() => Property.Holds(
        Property.Joined("Lines", "[", "]", "0", "9", ".", "Length").Select(path => new ItemColumn("", path)),
        column => Assert.NotNull(column.Read(new { Lines = new List<string> { "ab" } }, new Secrets(), false)));

    [Fact]
    public void APathReadsMembersAndIndexes() =>
        Assert.Equal(2, new MemberPath("Lines[0].Length").Read(new { Lines = new List<string> { "ab" } }));
}
