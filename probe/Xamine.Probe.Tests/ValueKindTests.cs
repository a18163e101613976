using System.Globalization;
using Xamine.Probe.Experiments;
using Xamine.Probe.Wire;

namespace Xamine.Probe.Tests;

public class ValueKindTests
{
    private static readonly Type[] Types =
    [
        typeof(bool?), typeof(int), typeof(long), typeof(float), typeof(double), typeof(decimal), typeof(string),
        typeof(DayOfWeek), typeof(FileShare),
    ];

    private static readonly Gen<string> Texts =
        Property.Joined("1", "9999999999", ".", ",", "-", " ", "true", "monday", "Read", "NaN");

    private static object? Read(string text, Type type) => ValueKind.Of(type, [])!.Read(text, type);

    [Fact]
    public void ANumberReadsAlikeInEveryCulture() => Property.Holds(Gen.Double.Where(double.IsFinite), number =>
    {
        CultureInfo.CurrentCulture = new CultureInfo("") { NumberFormat = { NumberDecimalSeparator = "," } };
        Assert.Equal(number, Read(number.ToString("R", CultureInfo.InvariantCulture), typeof(double)));
    });

    [Fact]
    public void AnyTextIsAValueOfTheTypeOrARefusalWithTheFormat() =>
        Property.Holds(Gen.Select(Gen.OneOf(Types), Texts), pair =>
        {
            try
            {
                var value = Read(pair.Item2, pair.Item1);
                Assert.True(pair.Item1.IsInstanceOfType(value) && (value is not DayOfWeek day || Enum.IsDefined(day)));
            }
            catch (ProbeException refusal)
            {
                Assert.Equal(ErrorCode.TypeConversionFailed, refusal.Code);
                Assert.Contains(": expected ", refusal.Message, StringComparison.Ordinal);
            }
        });

    [Fact]
    public void OnlyWhatCanBeNullTakesNull()
    {
        Assert.Null(Read("{x:Null}", typeof(bool?)));
        Assert.Throws<ProbeException>(() => Read("{x:Null}", typeof(bool)));
    }

    [Theory]
    [InlineData(typeof(Uri))]
    [InlineData(typeof(Type))]
    [InlineData(typeof(object))]
    public void OtherTypesHaveNoRow(Type type) => Assert.Null(ValueKind.Of(type, []));
}
