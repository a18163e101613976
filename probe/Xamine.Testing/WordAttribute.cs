namespace Xamine.Testing;

/// <summary>The word that the command line has for a member of an enum.</summary>
[AttributeUsage(AttributeTargets.Field)]
internal sealed class WordAttribute(string word) : Attribute
{
    public string Word => word;
}
