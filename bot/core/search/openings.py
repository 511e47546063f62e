"""The keys of the openings in five that the player to move wins or loses. The rest are ties.

`python -m bench.openings make` writes this file. `five.position_key` gives a position's key.
"""

WON = """
abcd abcp abcv abcw abcy abde abdp abdu abdv abdw abdy abef abek abep abeu abev abew abex abey abfh
abfj abfo abft abfv abfw abfx abfy abhj abhw abhy abjk abjp abju abjv abjw abjx abjy abko abkr abkv
abkw abkx abky abop abor abou abov abow abox aboy abpr abpt abpv abpw abpx abpy abrt abrw abry abtu
abtv abtw abtx abty abuv abuw abux abuy abvy abwy abxy aceu acev acew acex acey acfo acfw acfy ackv
ackw ackx acky acov acow acox acoy acpw acpy actu actv actw acuv acuw acux acuy acvy acwy acxy adbc
adbe adbw adbx adby adce adco adct adcv adcw adcx adcy adef adek adep adeu adev adew adex adey adfh
adfj adfo adft adfv adfw adfx adfy adhj adhw adhy adiy adjk adjp adju adjv adjw adjx adjy adko adkr
adkt adkv adkw adkx adky ador adou adov adow adox adoy adpr adpt adpv adpw adpx adpy adrt adrw adry
adtu adtv adtw adtx adty aduv aduw adux aduy advy adwy adxy aeuy agbc agbd agbe agbf agbj agbk agbl
agbo agbp agbq agbr agbt agbu agbv agbw agbx agby agcd agce agch agci agcj agck agcl agcn agco agcp
agcr agcs agct agcu agcv agcw agcx agcy agde agdh agdi agdj agdn agdo agdp agdr agdt agdu agdv agdw
agdx agdy ageh agei agej agel agen ageo ageq ager aget ageu agev agew agex agey aghi aghj agho aghr
aght aghv aghw aghx aghy agij agiw agix agiy agjn agjr agjv agjw agjx agjy agno agnt agnw agnx agny
agow agox agoy agsy agtx agty ahbc ahbd ahbe ahbf ahbj ahbk ahbl ahbn ahbo ahbp ahbq ahbt ahbu ahbv
ahbw ahbx ahby ahcd ahce ahcf ahcj ahck ahcl ahcn ahco ahcp ahcr ahct ahcu ahcv ahcw ahcx ahcy ahde
ahdf ahdj ahdk ahdl ahdn ahdo ahdp ahds ahdt ahdu ahdv ahdw ahdx ahdy ahef ahei ahej ahek ahel ahen
aheo ahep aheq aher ahet aheu ahev ahew ahex ahey ahfi ahfk ahfo ahfp ahft ahfu ahfv ahfw ahfx ahfy
ahgj ahgw ahgy ahio ahit ahiu ahiw ahiy ahjk ahjp ahju ahjv ahjw ahjx ahjy ahkl ahkn ahko ahkp ahkq
ahkr ahks ahkt ahku ahkv ahkw ahkx ahky ahln ahlo ahlp ahlq ahlt ahlu ahlv ahlw ahly ahno ahnp ahns
ahnt ahnu ahnw ahnx ahny ahop ahoq ahor ahos ahou ahov ahow ahox ahoy ahpq ahps ahpt ahpu ahpv ahpw
ahpx ahpy ahqt ahqu ahqv ahqw ahqx ahqy ahru ahrw ahrx ahry ahst ahsw ahsx ahsy ahtu ahtv ahtw ahtx
ahty ahuv ahuw ahux ahuy ahvy ahwx ahwy ahxy aibc aibd aibe aibf aibg aibh aibj aibk aibl aibo aibp
aibq aibr aibt aibu aibv aibw aibx aiby aicd aice aicf aicg aich aicj aick aicl aicn aico aicp aicq
aicr aict aicu aicv aicw aicx aicy aide aidf aidj aidk aidn aido aidp aidr aids aidt aidu aidv aidw
aidx aidy aief aieh aiej aiek aiel aien aieo aiep aieq aier aiet aieu aiev aiew aiex aiey aifg aifh
aifj aifk aifl aifn aifo aifp aifr aift aifu aifv aifw aifx aify aigj aigv aigw aigy aihj aihk aiho
aihp aihr aihu aihv aihw aihx aihy aijk aijl aijp aiju aijv aijw aijx aijy aikl aikn aiko aikp aikq
aikr aiks aikt aiku aikv aikw aikx aiky ailn ailo ailp ailq ailt ailu ailv ailw ailx aily aino ainp
ains aint ainu ainv ainw ainx ainy aiop aioq aior aios aiou aiov aiow aiox aioy aipq aipr aips aipt
aipu aipv aipw aipx aipy aiqr aiqt aiqu aiqv aiqw aiqy airt airu airv airw airx airy aist aisx aisy
aitu aitv aitw aitx aity aiuv aiuw aiux aiuy aivy aiwy aixy ajbk ajbo ajbu ajbv ajbw ajbx ajby ajcf
ajck ajcp ajcu ajcx ajcy ajdk ajef ajek ajeo ajep ajet ajeu ajey ajfk ajfo ajfp ajft ajfu ajfw ajfy
ajkl ajko ajkp ajkt ajku ajkv ajkw ajkx ajky ajot ajow ajoy ajpu ajpw ajpy ajty ajuy ambc ambd ambe
ambf ambh ambj ambk ambl ambn ambo ambp ambq ambr ambt ambu ambv ambw ambx amby amcd amce amch amcj
amck amcl amcn amco amcp amcr amct amcu amcv amcw amcx amcy amde amdj amdl amdn amdo amdp amdr amdt
amdu amdv amdw amdx amdy ameh amei amej amel amen ameo ameq amer amet ameu amev amew amex amey amgj
amgo amgy amhj amho amhr amht amhv amhw amhx amhy amio amiw amiy amjo amjr amjv amjw amjx amjy amno
amnt amnw amnx amny amot amow amox amoy amtx amty anbc anbd anbe anbf anbg anbh anbj anbk anbo anbp
anbq anbr anbt anbu anbv anbw anbx anby ancd ance ancf ancg anch ancj anck anco ancp ancq ancr anct
ancu ancv ancw ancx ancy ande andj andk ando andp andr andt andu andv andw andx andy anef aneh anej
anek aneo anep aneq aner anet aneu anev anew anex aney anfg anfh anfj anfk anfo anfp anft anfu anfv
anfw anfx anfy angj angv angw angy anhj anhk anho anhr anht anhu anhv anhw anhy anjk anjp anjr anju
anjv anjw anjx anjy ankl anko ankp ankq ankr ankt anku ankv ankw ankx anky anlo anlw anop anor anou
anov anow anox anoy anpq anpr anpt anpu anpv anpw anpx anpy anqr anqt anqu anqv anqw anqy anrt anru
anrv anrw anry antu antv antw antx anty anuv anuw anux anuy anvy anwy anxy aocf aock aocp aofk aokp
aokv aokw asbc asbd asbe asbf asbh asbj asbk asbl asbn asbo asbp asbq asbr asbt asbu asbv asbw asbx
asby ascd asce ascg asch ascj asck ascl ascn asco ascp ascq ascr asct ascu ascv ascw ascx ascy asde
asdh asdi asdj asdl asdn asdo asdp asdr asdt asdu asdv asdw asdx asdy aseh asei asej asel asen aseo
aseq aser aset aseu asev asew asex asey asgy ashj asho ashr ashv ashw ashx ashy asij asin asio asix
asiy asjn asjv asjw asjx asjy asno asnw asnx asny asow asox asoy astx asty atbk atbv atbw atbx atby
atcf atck atcp atcu atcv atcw atcy atdk atdu atdv atdw atdy atej atep atey atfk atfp atfu atfw atfy
atjo atjp atju atjy atkl atko atkp atku atkv atkw atkx atky atop atov atow atoy atpu atpw atpy atuy
atwy ba bad bc bcad bcaj bcau bcav bcaw bcax bcay bcd bcdv bcdw bcdy bcef bcek bcep bceu bcev bcew
bcex bcey bcfg bcfh bcfi bcfj bcfk bcfl bcfm bcfn bcfo bcfp bcfq bcfr bcfs bcft bcfu bcfv bcfw bcfx
bcfy bcgh bcgi bcgj bcgk bcgl bcgm bcgn bcgo bcgp bcgq bcgr bcgs bcgt bcgu bcgv bcgw bcgx bcgy bchi
bchj bchk bchl bchm bchn bcho bchp bchq bchr bchs bcht bchu bchv bchw bchx bchy bcij bcik bcil bcim
bcin bcio bcip bciq bcir bcis bcit bciu bciv bciw bcix bciy bcjk bcjl bcjm bcjn bcjo bcjp bcjq bcjr
bcjs bcjt bcju bcjv bcjw bcjx bcjy bckl bckm bckn bcko bckp bckq bckr bcks bckt bcku bckv bckw bckx
bcky bclm bcln bclo bclp bclq bclr bcls bclt bclu bclv bclw bclx bcly bcmn bcmo bcmp bcmq bcmr bcms
bcmt bcmu bcmv bcmw bcmx bcmy bcno bcnp bcnq bcnr bcns bcnt bcnu bcnv bcnw bcnx bcny bcop bcoq bcor
bcos bcot bcou bcov bcow bcox bcoy bcpq bcpr bcps bcpt bcpu bcpv bcpw bcpx bcpy bcqr bcqs bcqt bcqu
bcqv bcqw bcqx bcqy bcrs bcrt bcru bcrv bcrw bcrx bcry bcst bcsu bcsv bcsw bcsx bcsy bctu bctv bctw
bctx bcty bcuv bcuw bcux bcuy bcvw bcvx bcvy bcwx bcwy bcxy bd bdac bdae bdaj bdak bdao bdat bdau
bdav bdaw bdax bday bdcf bdch bdck bdcp bdcr bdcu bdcv bdcw bdfg bdfh bdfi bdfj bdfk bdfl bdfm bdfn
bdfo bdfp bdfq bdfr bdfs bdft bdfu bdfv bdfw bdfx bdfy bdgh bdgi bdgk bdgl bdgm bdgn bdgo bdgp bdgq
bdgr bdgs bdgt bdgu bdgv bdgw bdgx bdgy bdhk bdhl bdhm bdhp bdhq bdhr bdhu bdhv bdhw bdkl bdkm bdkn
bdko bdkp bdkq bdkr bdks bdkt bdku bdkv bdkw bdkx bdky bdlm bdln bdlp bdlq bdlr bdls bdlt bdlu bdlv
bdlw bdlx bdly bdmp bdmq bdmr bdmu bdmv bdmw bdpq bdpr bdps bdpt bdpu bdpv bdpw bdpx bdpy bdqr bdqs
bdqu bdqv bdqw bdqx bdqy bdru bdrv bdrw bduv bduw bdux bduy bdvw bdvx be bfac bfad bfae bfaj bfao
bfas bfat bfay bfcd bfce bfci bfcj bfck bfco bfcp bfcr bfct bfcu bfcv bfcw bfcx bfcy bfde bfdj bfdo
bfdp bfdt bfdu bfdv bfdw bfdx bfdy bfej bfen bfeo bfet bfeu bfev bfew bfex bfey bfgy bfio bfiy bfjm
bfjv bfjw bfjx bfjy bfmo bfmy bfno bfnt bfnw bfny bfow bfox bfoy bfsy bftx bfty bgac bgad bgae bgaf
bgai bgaj bgak bgan bgao bgap bgaq bgar bgas bgat bgau bgav bgaw bgax bgay bgcd bgce bgcf bgch bgci
bgcj bgck bgcl bgcn bgco bgcp bgcq bgcr bgcs bgct bgcu bgcv bgcw bgcx bgcy bgde bgdf bgdh bgdi bgdj
bgdk bgdl bgdn bgdo bgdp bgdq bgdr bgds bgdt bgdu bgdv bgdw bgdx bgdy bgef bgeh bgei bgej bgek bgel
bgen bgeo bgep bgeq bger bget bgeu bgev bgew bgex bgey bgfh bgfi bgfj bgfk bgfn bgfo bgfq bgft bgfu
bgfv bgfw bgfx bgfy bghi bghj bghk bghn bgho bghr bght bghu bghv bghw bghx bghy bgij bgik bgio bgit
bgiu bgiv bgiw bgix bgiy bgjk bgjl bgjn bgjo bgjp bgjr bgju bgjv bgjw bgjx bgjy bgkl bgkn bgko bgkq
bgkr bgks bgkt bgku bgkv bgkw bgkx bgky bgln bglo bglp bglq bglu bglv bglw bglx bgly bgno bgnp bgnr
bgns bgnt bgnu bgnv bgnw bgnx bgny bgop bgoq bgor bgos bgou bgov bgow bgox bgoy bgpq bgpr bgps bgpt
bgpu bgpv bgpw bgpx bgpy bgqt bgqu bgqv bgqw bgqx bgqy bgrt bgru bgrv bgrw bgrx bgry bgst bgsu bgsv
bgsw bgsx bgsy bgtu bgtv bgtw bgtx bgty bguv bguw bgux bguy bgvy bgwx bgwy bgxy bhac bhad bhae bhaf
bhag bhai bhaj bhak bhal bham bhan bhao bhap bhaq bhar bhas bhat bhau bhav bhaw bhax bhay bhcd bhce
bhcf bhcg bhci bhcj bhck bhcl bhcm bhcn bhco bhcp bhcq bhcr bhcs bhct bhcu bhcv bhcw bhcx bhcy bhde
bhdf bhdg bhdi bhdj bhdk bhdl bhdn bhdo bhdp bhdq bhdr bhds bhdt bhdu bhdv bhdw bhdx bhdy bhef bheg
bhei bhej bhek bhel bhem bhen bheo bhep bheq bher bhes bhet bheu bhev bhew bhex bhey bhfg bhfi bhfj
bhfk bhfl bhfm bhfo bhfq bhfr bhfs bhft bhfu bhfv bhfw bhfx bhfy bhgi bhgj bhgk bhgo bhgp bhgq bhgr
bhgs bhgt bhgu bhgv bhgw bhgx bhgy bhij bhik bhio bhip bhiq bhir bhis bhit bhiu bhiv bhiw bhix bhiy
bhjk bhjm bhjn bhjo bhjp bhjq bhjs bhju bhjv bhjw bhjx bhjy bhkl bhkm bhkn bhko bhkp bhkq bhkr bhks
bhkt bhku bhkv bhkw bhkx bhky bhlm bhlo bhlp bhlq bhlu bhlv bhlw bhlx bhly bhmn bhmo bhmp bhmq bhmr
bhmt bhmu bhmv bhmw bhmx bhmy bhno bhnp bhns bhnt bhnu bhnv bhnw bhnx bhny bhop bhoq bhor bhos bhot
bhou bhov bhow bhox bhoy bhpq bhpr bhps bhpt bhpu bhpv bhpw bhpx bhpy bhqr bhqt bhqu bhqv bhqw bhqx
bhqy bhrt bhru bhrv bhrw bhrx bhry bhst bhsu bhsv bhsw bhsx bhsy bhtu bhtv bhtw bhtx bhty bhuv bhuw
bhux bhuy bhvw bhvy bhwx bhwy bhxy biac biad biae biaf biag biah biaj biak bial bian biao biap biaq
biar bias biat biau biav biaw biax biay bicd bice bicf bicg bich bicj bick bicl bicm bicn bico bicp
bicq bicr bics bict bicu bicv bicw bicx bicy bide bidf bidj bidk bidn bido bidp bidr bids bidt bidu
bidv bidw bidx bidy bief bieg bieh biej biek biel biem bien bieo biep bieq bier bies biet bieu biev
biew biex biey bifg bifh bifj bifk bifl bifm bifn bifo bifq bifr bifs bift bifu bifv bifw bifx bify
bigh bigj bigk bigo bigp bigt bigu bigv bigw bigx bigy bihj bihk biho bihp bihr biht bihu bihv bihw
bihx bihy bijk bijl bijp bijr biju bijv bijw bijx bijy bikl bikm bikn biko bikp bikq bikr biks bikt
biku bikv bikw bikx biky bilm biln bilo bilp bilq bilt bilu bilv bilw bilx bily bimo bimp bimq bimr
bimu bimv bimw bino binp bins bint binu binv binw binx biny biop bioq bior bios biou biov biow biox
bioy bipq bipr bips bipt bipu bipv bipw bipx bipy biqt biqu biqv biqw biqx biqy birs birt biru birv
birw birx biry bist bisu bisv bisw bisx bisy bitu bitv bitw bitx bity biuv biuw biux biuy bivw bivy
biwx biwy bixy bjac bjad bjae bjaf bjag bjai bjak bjal bjam bjao bjap bjas bjat bjau bjav bjaw bjax
bjay bjcd bjce bjcf bjcg bjck bjcm bjco bjcp bjcr bjct bjcu bjcv bjcw bjcx bjcy bjde bjdf bjdi bjdk
bjdo bjdp bjdt bjdu bjdv bjdw bjdx bjdy bjef bjek bjel bjeo bjep bjet bjeu bjev bjew bjex bjey bjfm
bjfo bjfq bjfs bjft bjfu bjfv bjfw bjfx bjfy bjgk bjgp bjgu bjgw bjiu bjkl bjkm bjko bjkq bjkr bjkt
bjku bjkv bjkw bjkx bjky bjlo bjlp bjlu bjlv bjlw bjly bjmp bjmu bjmw bjmx bjop bjoq bjos bjot bjou
bjov bjow bjox bjoy bjps bjpt bjpu bjpv bjpw bjpx bjpy bjqu bjqx bjru bjrv bjrw bjry bjsu bjsw bjsy
bjtu bjtv bjtw bjtx bjty bjuv bjuw bjux bjuy bjvy bjwy bjxy bk bkad bkaj bkao bkap bkav bkay bkcd
bkce bkcj bkco bkcp bkct bkcv bkcw bkcx bkcy bkde bkdo bkdt bkdv bkdw bkdx bkdy bkej bkeo bket bkeu
bkev bkew bkex bkey bkfu bkfy bkjp bkju bkjv bkjw bkjx bkjy bkop bkor bkou bkov bkow bkox bkoy bkpt
bkpu bkpv bkpw bkpx bkpy bkrw bkry bktu bktv bktw bktx bkty bkuv bkuw bkux bkuy bkvy bkw bkwy bkxy
blac blad blae blaf blah blaj blak blao blap blar blas blat blau blav blaw blax blay blcd blce blcf
blch blci blcj blck blco blcp blcr blcs blct blcu blcv blcw blcx blcy blde bldf bldh bldi bldj bldk
bldo bldp bldr blds bldt bldu bldv bldw bldx bldy blef bleh blei blej blek bleo blep bler blet bleu
blev blew blex bley blfg blfh blfi blfj blfk blfm blfo blfq blfr blfs blft blfu blfv blfw blfx blfy
blgi blgj blgk blgo blgq blgr blgt blgu blgv blgw blgx blgy blhi blhj blhk blho blhp blhr blhs blht
blhu blhv blhw blhx blhy blij blik blio blip blir blis blit bliu bliv bliw blix bliy bljk bljm bljo
bljp bljq bljr bljs blju bljv bljw bljx bljy blkm blkn blko blkp blkq blkr blks blkt blku blkv blkw
blkx blky blmn blmo blmt blmu blmv blmw blmx blmy blno blnt blnu blnv blnw blnx blny blop bloq blor
blos blot blou blov blow blox bloy blpr blps blpt blpu blpv blpw blpx blpy blqt blqu blqv blqw blqx
blqy blrs blrt blru blrv blrw blrx blry blst blsu blsv blsw blsx blsy bltu bltv bltw bltx blty bluv
bluw blux bluy blvw blvx blvy blwx blwy blxy bmac bmad bmae bmaf bmag bmah bmai bmaj bmak bmal bman
bmao bmap bmaq bmar bmas bmat bmau bmav bmaw bmax bmay bmcd bmce bmcf bmcg bmch bmci bmcj bmck bmcl
bmcn bmco bmcp bmcq bmcr bmcs bmct bmcu bmcv bmcw bmcx bmcy bmde bmdf bmdg bmdh bmdi bmdj bmdk bmdl
bmdn bmdo bmdp bmdq bmdr bmds bmdt bmdu bmdv bmdw bmdx bmdy bmef bmeg bmeh bmei bmej bmek bmel bmen
bmeo bmep bmeq bmer bmes bmet bmeu bmev bmew bmex bmey bmfg bmfh bmfi bmfj bmfk bmfn bmfo bmfq bmfr
bmfs bmft bmfu bmfv bmfw bmfx bmfy bmgi bmgj bmgk bmgo bmgp bmgs bmgt bmgu bmgv bmgw bmgx bmgy bmhi
bmhj bmhk bmhn bmho bmhp bmhr bmhs bmht bmhu bmhv bmhw bmhx bmhy bmij bmik bmio bmip bmiq bmir bmis
bmit bmiu bmiv bmiw bmix bmiy bmjk bmjl bmjn bmjo bmjp bmjq bmjr bmjs bmju bmjv bmjw bmjx bmjy bmkl
bmkn bmko bmkp bmkq bmkr bmks bmkt bmku bmkv bmkw bmkx bmky bmln bmlo bmlp bmlt bmlu bmlv bmlw bmlx
bmly bmno bmnp bmnr bmnt bmnu bmnv bmnw bmnx bmny bmop bmoq bmor bmos bmot bmou bmov bmow bmox bmoy
bmpq bmpr bmps bmpt bmpu bmpv bmpw bmpx bmpy bmqt bmqu bmqv bmqw bmqx bmqy bmrs bmrt bmru bmrv bmrw
bmrx bmry bmst bmsu bmsv bmsw bmsx bmsy bmtu bmtv bmtw bmtx bmty bmuv bmuw bmux bmuy bmvw bmvy bmwx
bmwy bmxy bnac bnad bnae bnaf bnag bnah bnai bnaj bnak bnal bnam bnao bnap bnaq bnar bnas bnat bnau
bnav bnaw bnax bnay bncd bnce bncf bncg bnch bnci bncj bnck bncl bncm bnco bncp bncq bncr bncs bnct
bncu bncv bncw bncx bncy bnde bndf bndg bndi bndj bndk bndo bndp bndq bndr bnds bndt bndu bndv bndw
bndx bndy bnef bneh bnei bnej bnek bnel bnem bneo bnep bneq bner bnet bneu bnev bnew bnex bney bnfg
bnfh bnfi bnfj bnfk bnfl bnfm bnfo bnfq bnfr bnfs bnft bnfu bnfv bnfw bnfx bnfy bngi bngj bngk bngo
bngp bngq bngr bngs bngt bngu bngv bngw bngx bngy bnhj bnhk bnho bnhp bnht bnhu bnhv bnhw bnhx bnhy
bnij bnik bnio bnip bniq bnir bnis bniu bniv bniw bnix bniy bnjk bnjo bnjp bnjq bnjr bnjs bnju bnjv
bnjw bnjx bnjy bnkl bnkm bnko bnkp bnkq bnkr bnks bnkt bnku bnkv bnkw bnkx bnky bnlm bnlo bnlp bnlq
bnlu bnlv bnlw bnlx bnly bnmo bnmp bnmu bnmv bnmw bnmx bnmy bnop bnoq bnor bnos bnot bnou bnov bnow
bnox bnoy bnpq bnpr bnps bnpt bnpu bnpv bnpw bnpx bnpy bnqr bnqs bnqt bnqu bnqv bnqw bnqx bnqy bnrt
bnru bnrv bnrw bnrx bnry bnsu bnsv bnsw bnsx bnsy bntu bntv bntw bntx bnty bnuv bnuw bnux bnuy bnvw
bnvy bnwx bnwy bnxy bo boac boad boaf boag boaj boak boap boau boav boaw boax boay bocd boce bocf
bock bocp bocu bocv bocw bocx bodf bodk bodp bodu bodv bodw bodx body boek boep boeu boev boex bofu
bofv bofw bofx bofy bogk bojk bojp boju bojw bojy bokr bokt boku bokv bokw bokx boky bomw bops bopt
bopu bopv bopw bopx bopy boru borw botv botw boty bouv bouw boux bouy bovy bowy boxy bqac bqad bqae
bqaf bqag bqah bqai bqaj bqak bqal bqan bqao bqap bqar bqas bqat bqau bqav bqaw bqax bqay bqcd bqce
bqcf bqcg bqch bqci bqcj bqck bqcl bqcn bqco bqcp bqcr bqcs bqct bqcu bqcv bqcw bqcx bqcy bqde bqdf
bqdh bqdi bqdj bqdk bqdl bqdn bqdo bqdp bqdr bqds bqdt bqdu bqdv bqdw bqdx bqdy bqef bqeg bqeh bqei
bqej bqek bqen bqeo bqep bqes bqet bqeu bqev bqew bqex bqey bqfg bqfh bqfi bqfj bqfl bqfn bqfo bqfr
bqfs bqft bqfu bqfv bqfw bqfx bqfy bqgj bqgk bqgl bqgo bqgp bqgt bqgu bqgv bqgw bqgx bqgy bqhj bqhk
bqhl bqhn bqho bqhr bqht bqhu bqhv bqhw bqhx bqhy bqij bqik bqin bqio bqir bqit bqiu bqiv bqiw bqix
bqiy bqjk bqjn bqjo bqjp bqjr bqjs bqju bqjv bqjw bqjx bqjy bqkl bqkm bqkn bqko bqkp bqkr bqks bqkt
bqku bqkv bqkw bqkx bqky bqln bqlo bqlp bqlt bqlv bqlw bqly bqmu bqmv bqmw bqmx bqmy bqno bqnp bqnr
bqnt bqnu bqnv bqnw bqnx bqny bqop bqor bqos bqou bqov bqow bqox bqoy bqpr bqps bqpt bqpu bqpv bqpw
bqpx bqpy bqrs bqrt bqru bqrv bqrw bqrx bqry bqst bqsu bqsv bqsw bqsx bqsy bqtu bqtv bqtw bqtx bqty
bquv bquw bqux bquy bqvw bqvy bqwx bqwy bqxy brac brad brae braf brag brah brai braj brak bral bram
bran brao brap braq bras brat brau brav braw brax bray brcd brce brcf brcg brch brci brcj brck brcl
brcm brcn brco brcp brcq brcs brct brcu brcv brcw brcx brcy brde brdf brdg brdh brdi brdj brdk brdn
brdo brdp brdq brds brdt brdu brdv brdw brdx brdy bref brei brej brek brel bren breo brep breq bret
breu brev brew brex brey brfg brfi brfj brfl brfn brfo brfq brfs brft brfu brfv brfw brfx brfy brgj
brgk brgl brgo brgp brgt brgv brgw brgx brgy brij brik brin brio brit briu briv briw brix brjk brjl
brjn brjp brjs brju brjv brjw brjx brjy brkl brkm brkn brko brkp brkq brks brkt brku brkv brkw brkx
brky brln brlo brlp brlq brlu brlv brlw brlx brly brmo brmp brmv brmw brmx brno brnp brnt brnu brnv
brnw brnx brny brop broq bros brot brou brov brow brox broy brpq brps brpt brpu brpv brpw brpx brpy
brqs brqu brqv brqw brqx brst brsv brsw brsx brsy brtu brtv brtw brtx brty bruv bruw brux bruy brvw
brvy brwx brwy brxy bsac bsad bsae bsaf bsag bsah bsai bsaj bsak bsal bsan bsao bsap bsaq bsar bsat
bsau bsav bsaw bsax bsay bscd bsce bscf bscg bsch bsci bscj bsck bscl bscn bsco bscp bscq bscr bsct
bscu bscv bscw bscx bscy bsde bsdf bsdh bsdi bsdj bsdk bsdl bsdn bsdo bsdp bsdq bsdr bsdt bsdu bsdv
bsdw bsdx bsdy bsef bseg bseh bsei bsej bsek bsel bsen bseo bsep bseq bser bset bseu bsev bsew bsex
bsey bsfg bsfh bsfi bsfj bsfk bsfl bsfn bsfo bsfq bsfr bsft bsfu bsfv bsfw bsfx bsfy bsgh bsgk bsgo
bsgp bsgr bsgu bsgv bsgw bsgx bsgy bshi bshj bshk bshl bshn bsho bshp bshr bsht bshu bshv bshw bshx
bshy bsij bsik bsin bsio bsip bsit bsiu bsiv bsiw bsix bsiy bsjk bsjl bsjn bsjo bsjp bsjq bsjr bsju
bsjv bsjw bsjx bsjy bskl bskm bskn bsko bskq bskr bskt bsku bskv bskw bskx bsky bsln bslo bslp bslt
bslu bslv bslw bslx bsly bsmu bsmv bsmw bsmx bsmy bsno bsnp bsnt bsnu bsnw bsnx bsny bsop bsoq bsor
bsot bsou bsov bsow bsox bsoy bspq bspr bspt bspu bspv bspw bspx bspy bsqr bsqt bsqu bsqv bsqw bsqx
bsqy bsrt bsru bsrv bsrw bsrx bsry bstu bstv bstw bstx bsty bsuv bsuw bsux bsuy bsvw bsvy bswx bswy
bsxy btac btad btae btaf btag btaj btak btal btam btao btap btas btau btav btaw btax btay btcd btce
btcf btci btcj btck btcl btcm btco btcp btcr btcu btcv btcw btcx btde btdf btdj btdk btdp btds btdu
btdv btdw btdx btef btei btek btep bteu btfg btfi btfm btfu btfv btfw btfx btgk btgp btgu btgv btik
btiu btkl btkm btkr btku btkv btkw btlp btlu btlv btmp btmu btpu btpv bu buv buw bux buy bv bvac
bvad bvae bvao bvau bvaw bvay bvcd bvce bvcf bvcj bvck bvcl bvco bvcp bvct bvcw bvcx bvde bvdf bvdk
bvdl bvdo bvdp bvef bvek bveo bvep bvfj bvfo bvft bvjk bvko bvy bw bwac bwad bwae bwak bwao bwau
bwav bway bwcd bwce bwcf bwcj bwck bwco bwcp bwct bwcu bwcv bwcx bwcy bwde bwdf bwdk bwdo bwdp bwdv
bwdy bwef bwek bweu bwev bwex bwfj bwfo bwfx bwjk bwjp bwko bwkv bwkx bwky bwop bwou bwpt bwuv bwux
bwuy bwvx bwvy bwxy bwy bx bxac bxad bxae bxaj bxak bxao bxat bxau bxav bxaw bxay bxcd bxce bxcf
bxch bxcj bxck bxco bxcp bxcr bxct bxcu bxcv bxcw bxde bxdj bxdk bxdo bxdp bxdt bxdu bxdv bxef bxek
bxeo bxep bxeu bxfj bxfo bxfr bxft bxjk bxjp bxko bxy by cgab cgad cgae cgaf cgaj cgak cgan cgao
cgap cgar cgas cgat cgau cgav cgaw cgax cgay cgbd cgbe cgbf cgbj cgbk cgbl cgbn cgbo cgbp cgbq cgbr
cgbt cgbu cgbv cgbw cgbx cgby cgde cgdf cgdh cgdi cgdj cgdk cgdl cgdn cgdo cgdp cgdq cgdr cgdt cgdu
cgdv cgdw cgdx cgdy cgef cgeh cgei cgej cgek cgel cgen cgeo cgep cgeq cger cget cgeu cgev cgew cgex
cgey cgfh cgfi cgfj cgfn cgfo cgft cgfu cgfv cgfw cgfx cgfy cghj cghk cgho cghr cght cghu cghv cghw
cghx cghy cgij cgik cgio cgip cgit cgiu cgiv cgiw cgix cgiy cgjk cgjl cgjn cgjp cgjr cgju cgjv cgjw
cgjx cgjy cgkl cgkn cgko cgkq cgkr cgks cgkt cgku cgkv cgkw cgkx cgky cgln cglo cglp cglu cglv cglw
cglx cgly cgno cgnp cgnt cgnu cgnv cgnw cgnx cgny cgop cgoq cgor cgos cgou cgov cgow cgox cgoy cgpq
cgpr cgpt cgpu cgpv cgpw cgpx cgpy cgqt cgqu cgqv cgqw cgqx cgrt cgru cgrv cgrw cgrx cgry cgst cgsu
cgsv cgsw cgsx cgsy cgtu cgtv cgtw cgtx cgty cguv cguw cgux cguy cgvy cgwx cgwy cgxy chab chad chae
chaf chaj chak chal chan chao chap chas chat chau chav chaw chax chay chbd chbf chbj chbk chbl chbn
chbo chbp chbq chbs chbt chbu chbv chbw chbx chby chfg chfi chfj chfo chfq chft chfu chfv chfw chfx
chfy chgi chgk chgo chgp chgt chgu chgv chgw chgx chgy chkl chkm chkn chko chkp chkq chks chkt chku
chkv chkw chkx chky chlp chlq chlt chlu chlv chlw chly chmp chmw chpq chps chpt chpu chpv chpw chpx
chpy chqu chqv chqw chqx chqy chru chrv chrw chuv chuw chux chuy chvw ck ckdo ckdw ckew ckjw ckow
ckox ckoy clab clad clae claf clah claj clak clao clap clar clas clat clau clav claw clax clay clbd
clbe clbf clbk clbo clbp clbt clbu clbw clbx clby clde cldf cldh cldi cldj cldk cldo cldp cldr clds
cldt cldu cldv cldw cldx cldy clef cleh clei clej clek clen cleo clep cler clet cleu clev clew clex
cley clfg clfh clfi clfj clfk clfn clfo clfq clfr clfs clft clfu clfv clfw clfx clfy clgi clgj clgk
clgo clgq clgt clgu clgv clgw clgx clgy clhj clhk clho clhp clht clhu clhv clhw clhx clhy clij clik
clio clip clit cliu cliv cliw clix cliy cljk cljp cljq cljs clju cljv cljw cljx cljy clkn clko clkp
clkq clkr clks clkt clku clkv clkw clkx clky clmo clmt clmw clno clns clnt clnu clnv clnw clnx clny
clop cloq clor clos clot clou clov clow clox cloy clpr clps clpt clpu clpv clpw clpx clpy clqt clqu
clqv clqw clqx clqy clrs clru clrv clrw clrx clry clst clsu clsv clsw clsx clsy cltu cltv cltw cltx
clty cluv cluw clux cluy clvw clvy clwx clwy clxy cmab cmad cmae cmaf cmah cmaj cmak cmal cman cmao
cmap cmar cmat cmau cmav cmaw cmax cmay cmbd cmbf cmbj cmbk cmbl cmbn cmbo cmbp cmbr cmbt cmbu cmbv
cmbw cmbx cmby cmfg cmfh cmfi cmfj cmfk cmfn cmfo cmfq cmfr cmfs cmft cmfu cmfv cmfw cmfx cmfy cmgi
cmgk cmgo cmgp cmgq cmgs cmgt cmgu cmgv cmgw cmgx cmgy cmhk cmhp cmhr cmhu cmhv cmhw cmkl cmkn cmko
cmkp cmkq cmkr cmks cmkt cmku cmkv cmkw cmkx cmky cmln cmlp cmlt cmlu cmlv cmlw cmlx cmly cmpq cmpr
cmps cmpt cmpu cmpv cmpw cmpx cmpy cmqu cmqv cmqw cmqx cmqy cmru cmrw cmuv cmuw cmux cmuy cmvw cqab
cqad cqae cqaf cqag cqah cqaj cqak cqal cqan cqao cqap cqar cqas cqat cqau cqav cqaw cqax cqay cqbd
cqbe cqbf cqbg cqbh cqbj cqbk cqbl cqbn cqbo cqbp cqbr cqbt cqbu cqbv cqbw cqbx cqby cqde cqdf cqdh
cqdj cqdk cqdl cqdn cqdo cqdp cqdr cqds cqdt cqdu cqdv cqdw cqdx cqdy cqef cqeh cqei cqej cqek cqen
cqeo cqep cqet cqeu cqev cqew cqex cqey cqfg cqfh cqfi cqfj cqfl cqfn cqfo cqfr cqfs cqft cqfu cqfv
cqfw cqfx cqfy cqgj cqgk cqgl cqgo cqgp cqgt cqgu cqgv cqgw cqgx cqgy cqhj cqhk cqho cqhr cqht cqhu
cqhv cqhw cqhx cqhy cqij cqik cqio cqiu cqiv cqiw cqiy cqjk cqjl cqjn cqjp cqjr cqjs cqju cqjv cqjw
cqjx cqjy cqkl cqkn cqko cqkr cqks cqkt cqku cqkv cqkw cqkx cqky cqln cqlo cqlt cqlv cqlw cqlx cqly
cqno cqnp cqnt cqnu cqnv cqnw cqnx cqny cqop cqor cqos cqou cqov cqow cqox cqoy cqpr cqps cqpt cqpu
cqpv cqpw cqpx cqpy cqrs cqrt cqrv cqrw cqrx cqry cqst cqsu cqsv cqsw cqsx cqsy cqtu cqtv cqtw cqtx
cqty cquv cquw cqux cquy cqvy cqwy cqxy crab crad crae crag craj crak cran crao crap crat crau crav
craw crax cray crbd crbf crbg crbj crbk crbo crbt crbu crbv crbw crbx crby crfg crfi crfj crfl crfn
crfo crft crfu crfv crfw crfx crfy crgk crgl crgo crgv crgw crgx crgy crkl crkn crko crkp crkt crku
crkv crkw crkx crky crlu crlv crlw crlx crly crpt crpu crpv crpw crpx crpy cruv cruw crux cruy crvw
cu cv cw ga gab gac gad gae gaj gan gao gas gat gay gb gbe gbf gbj gbk gbl gbo gbp gbq gbr gbt gbu
gbv gbw gbx gby gc gce gch gcj gck gcl gcn gco gcp gcr gct gcu gcv gcw gcx gcy gd gde gdi gdj gdn
gdo gdr gdu gdv gdw gdx gdy ge geh gei gej gel gen geo geq ger get geu gev gew gex gey gh ghab ghac
ghad ghae ghaf ghai ghaj ghak ghal gham ghan ghao ghap ghaq ghar ghas ghat ghau ghav ghaw ghax ghay
ghbc ghbd ghbe ghbf ghbi ghbj ghbk ghbl ghbm ghbn ghbo ghbp ghbq ghbr ghbs ghbt ghbu ghbv ghbw ghbx
ghby ghcd ghce ghcf ghci ghcj ghck ghcl ghcm ghcn ghco ghcp ghcq ghcr ghcs ghct ghcu ghcv ghcw ghcx
ghcy ghde ghdf ghdi ghdj ghdk ghdl ghdm ghdn ghdo ghdp ghdq ghdr ghds ghdt ghdu ghdv ghdw ghdx ghdy
ghef ghei ghej ghek ghel ghem ghen gheo ghep gheq gher ghes ghet gheu ghev ghew ghex ghey ghfi ghfj
ghfk ghfl ghfm ghfn ghfo ghfq ghfr ghfs ghft ghfu ghfv ghfw ghfx ghfy ghij ghik ghil ghio ghip ghiq
ghit ghiu ghiv ghiw ghix ghiy ghj ghjk ghjl ghjm ghjn ghjo ghjp ghjq ghjr ghjs ghju ghjv ghjw ghjx
ghjy ghkl ghkm ghkn ghko ghkp ghkq ghkr ghks ghkt ghku ghkv ghkw ghkx ghky ghlm ghln ghlo ghlp ghlq
ghlr ghls ghlt ghlu ghlv ghlw ghlx ghly ghmn ghmo ghmp ghmq ghmr ghms ghmt ghmu ghmv ghmw ghmx ghmy
ghno ghnp ghnq ghnr ghns ghnt ghnu ghnv ghnw ghnx ghny gho ghop ghoq ghor ghos ghot ghou ghov ghow
ghox ghoy ghpq ghpr ghps ghpt ghpu ghpv ghpw ghpx ghpy ghqr ghqs ghqt ghqu ghqv ghqw ghqx ghqy ghr
ghrs ghrt ghru ghrv ghrw ghrx ghry ghst ghsu ghsv ghsw ghsx ghsy ght ghtu ghtv ghtw ghtx ghty ghuv
ghuw ghux ghuy ghv ghvw ghvx ghvy ghw ghwx ghwy ghxy gi giab giac giad giae giaf giah giaj giak gial
giam gian giao giap giaq giar gias giat giau giav giaw giax giay gibc gibd gibf gibh gibj gibk gibl
gibm gibn gibo gibp gibq gibr gibs gibt gibu gibv gibw gibx giby gicf gich gick gicl gicm gicp gicq
gicr gicu gicv gicw gifh gifj gifk gifl gifn gifo gifq gifr gifs gift gifu gifv gifw gifx gify gihk
gihl gihp gihq gihr gihu gihv gihw gij gikl gikm gikn giko gikp gikq gikr giks gikt giku gikv gikw
gikx giky gilm giln gilp gilq gilr gils gilt gilu gilv gilw gilx gily gimp gimq gimr gimu gimv gimw
gipq gipr gips gipt gipu gipv gipw gipx gipy giqr giqs giqu giqv giqw giqx giqy giru girv girw giuv
giuw giux giuy givw givx gix gj gjn gjr gjv gjw gjx gjy gmab gmac gmad gmae gmah gmai gmaj gman gmao
gmas gmat gmay gmbc gmbd gmbe gmbf gmbh gmbi gmbj gmbk gmbl gmbn gmbo gmbp gmbq gmbr gmbs gmbt gmbu
gmbv gmbw gmbx gmby gmcd gmce gmch gmci gmcj gmck gmcl gmcn gmco gmcp gmcq gmcr gmcs gmct gmcu gmcv
gmcw gmcx gmcy gmde gmdh gmdi gmdj gmdl gmdn gmdo gmdp gmdq gmdr gmds gmdt gmdu gmdv gmdw gmdx gmdy
gmeh gmei gmej gmel gmen gmeo gmeq gmer gmes gmet gmeu gmev gmew gmex gmey gmhi gmhj gmhl gmhn gmho
gmhq gmhr gmhs gmht gmhv gmhw gmhx gmhy gmij gmin gmio gmiq gmir gmit gmiv gmiw gmix gmiy gmjn gmjo
gmjr gmjs gmjt gmjv gmjw gmjx gmjy gmno gmnr gmns gmnt gmnw gmnx gmny gmos gmot gmow gmox gmoy gmst
gmsy gmtx gmty gn gnab gnac gnad gnae gnaf gnah gnai gnaj gnak gnal gnam gnao gnap gnaq gnar gnas
gnat gnau gnav gnaw gnax gnay gnbc gnbd gnbe gnbf gnbh gnbi gnbj gnbk gnbl gnbm gnbo gnbp gnbq gnbr
gnbs gnbt gnbu gnbv gnbw gnbx gnby gncd gnce gncf gnch gnci gncj gnck gncl gncm gnco gncp gncq gncr
gncs gnct gncu gncv gncw gncx gncy gnde gndf gndh gndi gndj gndk gndl gndm gndo gndp gndq gndr gnds
gndt gndu gndv gndw gndx gndy gnef gneh gnei gnej gnek gnel gnem gneo gnep gneq gner gnes gnet gneu
gnev gnew gnex gney gnfh gnfi gnfj gnfk gnfl gnfm gnfo gnfp gnfq gnfr gnfs gnft gnfu gnfv gnfw gnfx
gnfy gnhi gnhj gnhk gnho gnhp gnhq gnhr gnhs gnht gnhu gnhv gnhw gnhx gnhy gnij gnik gnio gnip gniq
gnir gnis gnit gniu gniv gniw gnix gniy gnjk gnjl gnjm gnjo gnjp gnjq gnjr gnjs gnju gnjv gnjw gnjx
gnjy gnkl gnkm gnko gnkp gnkq gnkr gnks gnkt gnku gnkv gnkw gnkx gnky gnlm gnlo gnlp gnlq gnlr gnlt
gnlu gnlv gnlw gnlx gnly gnmo gnmp gnmq gnmt gnmu gnmv gnmw gnmx gnmy gno gnop gnoq gnor gnos gnot
gnou gnov gnow gnox gnoy gnpq gnpr gnps gnpt gnpu gnpv gnpw gnpx gnpy gnqr gnqt gnqu gnqv gnqw gnqx
gnqy gnrt gnru gnrv gnrw gnrx gnry gnst gnsu gnsv gnsw gnsx gnsy gnt gntu gntv gntw gntx gnty gnuv
gnuw gnux gnuy gnvw gnvy gnw gnwx gnwy gnx gnxy gny go gow gox goy gs gsab gsac gsad gsae gsah gsai
gsaj gsam gsan gsao gsat gsay gsbc gsbd gsbe gsbf gsbh gsbi gsbj gsbk gsbl gsbm gsbn gsbo gsbp gsbq
gsbr gsbt gsbu gsbv gsbw gsbx gscd gsce gsch gsci gscj gsck gscl gscm gscn gsco gscp gscq gscr gscu
gscv gscw gsde gsdh gsdi gsdj gsdl gsdm gsdn gsdp gsdq gsdr gsdu gsdv gseh gsei gsel gsem gseq gseu
gshi gshl gshn gshq gshr gsim gsiq gsy gt gty gy ha hab hac had hae haf haj hak hal han hao hap has
hat hau hav haw hax hay hb hbj hbk hbl hbn hbo hbq hbt hbu hbv hbw hbx hby hc hck hcl hcu hcv hcw hf
hft hfu hfw hfy hk hkn hko hkt hku hkv hkw hkx hky hl hlab hlac hlad hlae hlag hlai hlaj hlam hlan
hlao hlas hlat hlay hlbc hlbe hlbf hlbg hlbi hlbj hlbk hlbm hlbn hlbo hlbp hlbq hlbr hlbs hlbt hlbu
hlbv hlbw hlbx hlby hlcd hlce hlcg hlci hlcj hlck hlcm hlcn hlco hlcp hlcq hlcr hlcs hlct hlcu hlcv
hlcw hlcx hlcy hlde hldg hldi hldj hldm hldn hldo hldp hldq hldr hlds hldt hldu hldv hldw hldx hldy
hleg hlei hlej hlem hlen hleo hleq hler hles hlet hleu hlev hlew hlex hley hlgi hlgj hlgn hlgo hlgs
hlgt hlgy hlij hlio hliq hlir hlis hlit hliv hliw hlix hliy hljm hljn hljo hljr hljs hljt hljv hljw
hljx hljy hlmn hlmo hlms hlmt hlmy hlno hlns hlnt hlnw hlnx hlny hlos hlot hlow hlox hloy hlst hlsy
hltx hlty hlw hly hmab hmac hmad hmae hmaf hmag hmai hmaj hmak hmal hman hmao hmap hmaq hmar hmas
hmat hmau hmav hmaw hmax hmay hmbc hmbd hmbf hmbg hmbi hmbj hmbk hmbl hmbn hmbo hmbp hmbq hmbr hmbs
hmbt hmbu hmbv hmbw hmbx hmby hmcf hmcg hmck hmcl hmcp hmcq hmcr hmcu hmcv hmcw hmfg hmfi hmfj hmfk
hmfl hmfn hmfo hmfp hmfq hmfr hmfs hmft hmfu hmfv hmfw hmfx hmfy hmgi hmgk hmgl hmgn hmgo hmgp hmgq
hmgs hmgt hmgu hmgv hmgw hmgx hmgy hmkl hmkn hmko hmkp hmkq hmkr hmks hmkt hmku hmkv hmkw hmkx hmky
hmln hmlp hmlq hmlr hmls hmlt hmlu hmlv hmlw hmlx hmly hmpq hmpr hmps hmpt hmpu hmpv hmpw hmpx hmpy
hmqs hmqu hmqv hmqw hmqx hmqy hmru hmrv hmrw hmuv hmuw hmux hmuy hmvw hmvx hp hpt hpw hpy hq hqu hqv
hrab hrac hrad hrae hraf hrag hrai hraj hrak hral hram hran hrao hrap hraq hras hrat hrau hrav hraw
hrax hray hrbc hrbd hrbf hrbg hrbi hrbj hrbk hrbl hrbm hrbn hrbo hrbp hrbq hrbs hrbt hrbv hrbw hrbx
hrcf hrcg hrck hrcl hrcm hrcp hrcq hrcw hrfg hrfi hrfj hrfk hrfl hrfm hrfn hrfo hrfp hrfq hrfs hrft
hrgi hrgk hrgl hrgn hrgo hrgq hrgs hrkl hrkm hrkn hrko hrln hu huv huw hux huy hv hw ma mab mac mad
mae mah maj man mao mat may mb mbc mbf mbj mbk mbl mbn mbo mbr mbt mbv mbw mbx mc mch mck mcl mcr
mcw mh mhr
"""

LOST = """
abgm abh abhi abhm abim ablm abm abmq abmr abms abn abqr abqs abr abvx acgm acgs achi acim acin aciq
acir acis aclm acln aclq acmq acmr acms acqs acvx adbm adg adgm adh adhi adhm adim adlm adm admn
admq admr adms adqr adqs advx aegh aegi aegl aegm aegn aegq aegr aegs aegx aehl aehm aehq aelm aeln
aelq aelr aels aemq aemr aemv aeqr aeqs aerv aevx agh agi agin agiq agis agm agn ags agt ahi ahim
ahj ahl ahlm ahm ahmq ahn ahq ahqs ahr ahs aht aim ain aiq air ais aiv aix ajgm ajgq ajgs ajhm ajim
ajin ajiq ajlm ajlq ajm ajmn ajmq ajmr ajms ajn ajns ajr ajs ajt amn amo ams amt angq anhi anim anmq
anmr anr ans ant anx aogi aogm aogq aogr aogs aohm aoil aoim aoin aoiq aoir aois aoln aolq aolr aomn
aomq aomr aoms aonq aonr aoqr aoqs aot asgi ashi asiq atgl atgm atgq atgs athm atim atin atiq atlm
atln atlq atmn atmq atmr atms aygh aygi aygm aygn aygs ayhi ayhl ayhm ayhn ayhq ayhr ayim ayiq bcdm
bdm bfgm bfim bfiq bgh bgi bgiq bgm bgn bgqr bgr bgs bhi bhm bhqs bhr bil bim biq bir bjgm bjhm bjim
bjiq bjmq bkgm bkhm bkim bkmn bkmq bkmr bkms bkqs blgh blgm blhm blim blm blmq blms bln blr blv bmn
bmq bmr bms bnhm bnmq bnms bnr bnx bogm bohm bohr boim bolm bomq bomr boms boqr boqs bors bqgh bqgs
bqr bqs brgi brgm brmq brs btgm btgs bthm btmq bvgh bvgi bvgm bvgs bvhi bvhm bvhr bvim bvmn bvw bvx
bwgi bwgm bwgs bwhi bwhm bwim bwiq bwmn bwmq bwmr bwms bwqs bwrs bxgh bxgi bxgm bxhi bxhm bxim bxlm
cbh cbi cbm cbn cbr cfh cfl cfm cfp cfq cfr cgh cgi cgl cgm cgn cgq cgr cgs cgv cgx chgm chl chm
chmq chp chq chqs chr ckgi ckgm ckgn ckhm ckhn ckhr ckim ckin ckir ckis ckjm ckjr ckm ckmn ckms cknr
clgm clhm clim clm clmq clmr clms cln clp clq clqs clr cls clv clw clx cmp cmq cmr cmv cmw cpr cqr
cqs cqx crgi crgm crgq crlm crmq crv crw cvw cvx cwgh cwgi cwgl cwgm cwgn cwgs cwhm cwlm gin giq gis
gnr hgl hgm hgq hlm hmq hqs hrgm
"""
