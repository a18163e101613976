using System.Xml;
using Xamine.Probe.Preview;

namespace Xamine.Probe.Tests;

public class LoadErrorTests
{
    [Theory]
    [InlineData("Static resource '{0}' not found.")]
    [InlineData("Die Ressource \"{0}\" fehlt (Schreibweise?).")]
    [InlineData("La ressource « {0} » n'existe pas.")]
    public void AKeyIsReadInAnyLanguage(string format)
    {
        Assert.Equal("Bob's.Brush", LoadErrors.ArgumentOf(format, format.Replace("{0}", "Bob's.Brush")));
        Assert.Null(LoadErrors.ArgumentOf(format, "The file 'Brush' is locked."));
    }

    [Fact]
    public void AFailedCastToAConverterNamesTheActualType()
    {
        object value = new Version();
        var toConverter = Assert.Throws<InvalidCastException>(() => (IValueConverter)value);
        var toOther = Assert.Throws<InvalidCastException>(() => (IDisposable)value);
        Assert.Equal("System.Version", LoadErrors.WrongConverterType(toConverter));
        Assert.Null(LoadErrors.WrongConverterType(toOther));
    }

    [Fact]
    public void AMessageLosesItsPosition()
    {
        var error = new XmlException("Unknown type.", null, 3, 6);
        Assert.Equal("Unknown type.", LoadErrors.WithoutPosition(error.Message, error));
    }

    private interface IValueConverter;
}
