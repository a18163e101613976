namespace Awkward;

public static class PageTypes
{
    /// <summary>The page called sign-in is the class Awkward.Pages.SignIn.</summary>
    public static object Create(string page) =>
        Activator.CreateInstance(
            Type.GetType($"Awkward.Pages.{string.Concat(page.Split('-'))}", throwOnError: false, ignoreCase: true)
            ?? throw new ArgumentException($"there is no page {page}"))!;
}
